"""How a study file that is being written names another file."""

import os
from pathlib import Path


def relative_path(place: Path, folder: Path) -> str:
    """An absolute path as seen from the study's folder. On another drive it stays as it is."""
    try:
        return Path(os.path.relpath(place, folder)).as_posix()
    except ValueError:
        return str(place)
