"""Checkpoints as zip files. Each is made only when someone clicks."""

import io
import zipfile
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st

from explorer.ui import models
from explorer.ui.settings import Settings


def zipped(folder: Path, name: str) -> bytes:
    """The folder's own files, which unpack into a folder called `name`."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        for path in sorted(filter(Path.is_file, folder.iterdir())):
            file.write(path, f"{name}/{path.name}")
    return archive.getvalue()


def checkpoint_name(settings: Settings) -> str:
    return f"{settings.name}-{settings.digits}" if settings.is_compiled else settings.name


def zipped_checkpoint(settings: Settings) -> bytes:
    model = models.load(settings).model
    from explorer.runtime import checkpoint

    with TemporaryDirectory() as folder:
        checkpoint.save(model, folder)
        return zipped(Path(folder), checkpoint_name(settings))


def offer_zip(label: str, name: str, content: Callable[[], bytes], primary: bool = False) -> None:
    st.download_button(
        label,
        content,
        f"{name}.zip",
        "application/zip",
        key=f"download-{name}",
        icon=":material/download:",
        on_click="ignore",
        type="primary" if primary else "secondary",
    )


def offer_checkpoint(settings: Settings) -> None:
    """The button, and the two lines that run what it gives."""
    attempt = models.run(settings, settings.domain.examples[0]).attempt
    name, prompt = checkpoint_name(settings), attempt.question.prompt
    offer_zip("Download the checkpoint", name, lambda: zipped_checkpoint(settings), primary=True)
    st.code(
        "from transformers import pipeline\n\n"
        f'pipeline("text-generation", model="{name}")("{prompt}")[0]["generated_text"]\n'
        f"# '{prompt}{attempt.written}'",
        wrap_lines=True,
    )
