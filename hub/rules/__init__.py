"""Every rule of the book and every ruling. No clock, socket, file or global random: those arrive as values.

`state` is the data, `transitions` all that can happen in one room, `offers` which targets a player is
given, and `hall` several rooms at once. docs/rules.md says the same in words.
"""
