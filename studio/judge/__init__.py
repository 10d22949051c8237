"""Running the unit's own matcher on a workstation: on a table of photos, or on shots of a rendered board."""
