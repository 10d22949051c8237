"""`gaze studio`: the board maker in a browser, over the same code as the commands."""
