"""Download buttons, and checkpoints as zip files. A file is made only when someone clicks."""

import io
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import streamlit as st

from explorer.catalog import Settings
from explorer.programs.settings import PRECISION
from explorer.refusal import Refusal
from explorer.runtime.folders import contents, read_whole
from explorer.ui.backend import models
from explorer.ui.shell.messages import plain

MEDIA_TYPES = {
    ".csv": "text/csv",
    ".html": "text/html",
    ".py": "text/x-python",
    ".gguf": "application/octet-stream",
    ".svg": "image/svg+xml",
    ".zip": "application/zip",
}


def offer_file(label: str, name: str, content: Callable[[], str | bytes], **look: Any) -> None:
    """`name` is unique on its page."""
    st.download_button(
        label,
        content,
        name,
        MEDIA_TYPES[Path(name).suffix],
        key=f"download-{name}",
        icon=":material/download:",
        on_click="ignore",
        **look,
    )


def zipped(folder: Path, name: str) -> bytes:
    """The folder's own files, which unpack into a folder called `name`."""
    return read_whole(folder, partial(_zip_files, name))  # a training may be saving into it


def _zip_files(name: str, folder: Path) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        for path in filter(Path.is_file, contents(folder)):
            file.write(path, f"{name}/{path.name}")
    return archive.getvalue()


def checkpoint_name(settings: Settings) -> str:
    precision = settings.values.get(PRECISION.name, PRECISION.default)
    parts = settings.name, settings.size, precision if precision != PRECISION.default else None
    return "-".join(str(part) for part in parts if part)


def zipped_checkpoint(settings: Settings) -> bytes:
    model = models.load(settings).model
    from explorer.runtime import checkpoint

    with TemporaryDirectory() as folder:
        checkpoint.save(model, folder)
        return zipped(Path(folder), checkpoint_name(settings))


def offer_checkpoint(settings: Settings) -> None:
    """The button, and the two lines that run what it gives."""
    attempt = models.run(settings, settings.domain.examples[0]).attempt
    from explorer.runtime.model_card import pipeline_call

    name, prompt = checkpoint_name(settings), attempt.question.prompt
    content = partial(zipped_checkpoint, settings)
    offer_file("Download the checkpoint", f"{name}.zip", content, type="primary")
    st.code(
        "from transformers import pipeline\n\n"
        f"{pipeline_call(models.load(settings).model, name, prompt)}\n"
        f"# '{prompt}{attempt.written}'",
        wrap_lines=True,
    )


def gguf_file(settings: Settings) -> bytes:
    from explorer.runtime.gguf_export import write_gguf

    with TemporaryDirectory() as folder:
        file = Path(folder, "model.gguf")
        write_gguf(models.load(settings).model, file)
        return file.read_bytes()


def offer_gguf(settings: Settings) -> None:
    """The button and the command that runs what it gives, or else why there is none."""
    model = models.load(settings).model
    from explorer.runtime.half_cache import refuse_what_cannot_fit
    from explorer.runtime.model_card import llama_cpp_command

    try:
        refuse_what_cannot_fit(model)
    except Refusal as refusal:
        st.caption(plain(str(refusal)))
        return
    name = f"{checkpoint_name(settings)}.gguf"
    st.markdown("It also runs in **llama.cpp**, as one file:")
    offer_file("Download for llama.cpp", name, partial(gguf_file, settings))
    prompt = model.domain.read(model.domain.examples[0]).prompt
    st.code(llama_cpp_command(name, prompt), "bash", wrap_lines=True)
