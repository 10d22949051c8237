"""Where a laptop keeps its games."""

from pathlib import Path

import platformdirs


def own_data_folder() -> Path:
    return platformdirs.user_data_path("gaze", appauthor=False)
