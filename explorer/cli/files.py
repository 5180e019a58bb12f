"""The one file that `--out` names."""

from pathlib import Path

from explorer.refusal import Refusal
from explorer.runtime.folders import check_destination, staged


def check_file(file: Path, force: bool) -> None:
    if file.exists() and not file.is_file():
        raise Refusal(f"{file} is not a file; give --out the name of one.")
    if file.exists() and not force:
        raise Refusal(f"The file {file} already exists; choose another name, or add --force.")
    check_destination(file.resolve().parent, force=True)


def write_file(file: Path, contents: bytes, force: bool) -> None:
    check_file(file, force)  # again, since making the contents took a while
    target = file.resolve()
    with staged(target.parent, force=True, marker=None) as new:
        (new / target.name).write_bytes(contents)
