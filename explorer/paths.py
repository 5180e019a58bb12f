"""Where the app's files are, in a checkout and in an installed wheel, and where users' data go."""

import os
from pathlib import Path

from platformdirs import user_data_path

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the top level of the checkout in explorer/app.
APP = PACKAGE / "app" if (PACKAGE / "app" / "Home.py").exists() else PACKAGE.parent
HOME_PAGE = APP / "Home.py"
ASSETS = APP / "assets"
SHIPPED_MODELS = ASSETS / "models"


def data_folder() -> Path:
    """For training runs and whatever else a user makes in the app. It may not exist yet."""
    return Path(os.environ.get("CARRYLAB_DATA") or user_data_path("carrylab", appauthor=False))
