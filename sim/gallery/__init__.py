"""`gaze screens`: every screen of a unit, drawn on a workstation."""
