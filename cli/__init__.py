"""The `gaze` command. Argument parsing only: a part is imported when its command is called."""
