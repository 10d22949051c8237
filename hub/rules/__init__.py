"""Every rule of the book and every ruling. No clock, socket, file or global random: those arrive as values.

`state` is the data, `transitions` all that can happen in one room, `rounds` what only a host can do to one,
`offers` which targets a player is given, `scores` who is ahead, and `hall` several rooms at once.
docs/rules.md says the same in words.
"""
