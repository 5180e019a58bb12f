import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

PROJECT = Path(__file__).parent.parent
CHECK = """
from explorer import paths
from explorer.cli.app import streamlit_arguments
print(streamlit_arguments("127.0.0.1", None)[1], paths.ASSETS, sep="\\n")
"""


def test_an_installed_wheel_finds_its_own_app(tmp_path):
    (wheel,) = WheelBuilder(str(PROJECT)).build(directory=str(tmp_path), versions=["standard"])
    site = tmp_path / "site"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    assert [path.name for path in site.iterdir() if path.suffix != ".dist-info"] == ["explorer"]

    environment = os.environ | {"PYTHONPATH": str(site)}
    command = [sys.executable, "-c", CHECK]
    printed = subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)
    home, assets = map(Path, printed.splitlines())
    assert home.is_relative_to(site)
    assert assets == home.parent / "assets"
    patterns = "Home.py", ".streamlit/config.toml", "pages/*.py", "assets/**/*.*"
    for path in (path for pattern in patterns for path in PROJECT.glob(pattern)):
        assert (home.parent / path.relative_to(PROJECT)).read_bytes() == path.read_bytes()
