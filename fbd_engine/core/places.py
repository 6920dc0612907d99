"""Where an installation keeps its files. It has no words, so that the catalogues can be found with it."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    chosen = os.environ.get("FBD_DATA_DIR") or platformdirs.user_data_dir("fair-by-design", appauthor=False)
    return Path(chosen).expanduser().resolve()
