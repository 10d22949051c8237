"""gaze-update, which changes the version that a card runs. It always runs from the flashed copy.

So no update can break it, and what judges a new version is never that version.
"""
