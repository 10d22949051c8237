"""A pack from one photo per target, for a board that Gaze did not design."""

from studio.enrol.enrolment import Enrolment, enrol

__all__ = ["Enrolment", "enrol"]
