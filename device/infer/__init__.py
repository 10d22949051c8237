"""The matcher: judges from one photo whether the camera stood at a target's viewpoint."""
