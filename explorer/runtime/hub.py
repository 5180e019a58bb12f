"""From `hf:OWNER/NAME` or `hf:FOLDER` to a folder with a model in it. Loads without torch."""

import os
from pathlib import Path

from explorer.problems.typed import quoted
from explorer.refusal import Refusal

PREFIX = "hf:"
# Weights as safetensors, settings and the tokenizer: nothing that could run as code.
WANTED = ["*.safetensors", "*.json", "*.txt", "*.model", "*.jinja"]


def fetch(source: str) -> Path:
    """A download shows its progress, and is kept in Hugging Face's own cache."""
    is_folder = os.path.isdir(local := os.path.expanduser(source))  # noqa: PTH111, PTH112 (never raise)
    folder = Path(local) if is_folder else _download(source)
    if not (folder / "config.json").is_file() or not any(folder.glob("*.safetensors")):
        raise Refusal(
            f"{quoted(source, 200)} has no config.json with weights as safetensors, and other "
            "formats can run code; choose a model that has."
        )
    return folder


def _download(name: str) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import HFValidationError

    try:
        return Path(snapshot_download(name, allow_patterns=WANTED, ignore_patterns="*/*"))
    except HFValidationError:
        raise Refusal(
            f"{quoted(name, 200)} is neither a folder nor a model's name; "
            "write it like hf:openai-community/gpt2."
        ) from None
    except Exception as error:  # the hub, its HTTP client and the disk each raise their own
        raise Refusal(
            f"{quoted(name, 200)} is no folder, and could not be fetched from Hugging Face "
            f"({type(error).__name__}); check the name, your access to it and the connection."
        ) from error
