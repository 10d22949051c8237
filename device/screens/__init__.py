"""What a unit shows. `kinds` is the data, and `render` turns it into a picture or into plain text."""
