"""The matcher and the renderer, measured on shots of a rendered board. These need a workstation."""
