"""The workstation: board design, rendering, print, enrolment and model training."""
