"""The one exception that Gaze raises on purpose."""


class GazeError(Exception):
    """Something that a person can put right. The message is one line: what happened, and what to do."""
