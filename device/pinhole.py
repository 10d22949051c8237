"""From a field of view to a focal length and back, for a lens with its axis in the middle of the frame."""

import math


def focal_px(width_px: float, hfov_deg: float) -> float:
    return width_px / 2 / math.tan(math.radians(hfov_deg / 2))


def span_deg(width_px: float, focal_length_px: float) -> float:
    return math.degrees(2 * math.atan(width_px / 2 / focal_length_px))
