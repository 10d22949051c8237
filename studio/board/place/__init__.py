"""Where the solids stand, and where each picture falls on them."""
