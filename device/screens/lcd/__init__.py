"""A screen as the 240x240 pixels of a unit's panel. `render` lists the layout of each."""
