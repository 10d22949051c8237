"""Files as people bring them: pictures, phone photos and spreadsheets' CSVs.

Every reader either gives the same result as for a clean file, or raises a `GazeError` that names the
file and the cause. docs/enrol.md lists the formats and the limits.
"""

from studio.intake.names import find_target
from studio.intake.photos import read_photo
from studio.intake.pictures import Picture
from studio.intake.tables import Row, read_table

__all__ = ["Picture", "Row", "find_target", "read_photo", "read_table"]
