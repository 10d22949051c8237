"""One module a command. Each has `add(commands)`, which adds a parser whose `run` default does the work."""
