"""`app`."""

import socket
from typing import Annotated

import typer

from explorer import preload
from explorer.cli.shared import ProgramFiles
from explorer.paths import HOME_PAGE
from explorer.problems.files import MAX_BYTES
from explorer.refusal import Refusal


def app(
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="[default: the first free from 8501]")
    ] = None,
    address: Annotated[
        str, typer.Option(help="0.0.0.0 shares the app with your network.")
    ] = "127.0.0.1",
    program: ProgramFiles = None,
) -> None:
    """Open the app in a browser."""
    try:
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        socket.create_server((address, port or 0), family=family).close()
    except (OSError, TypeError) as error:
        raise Refusal(
            f"The app cannot listen there: {error}; change --port or --address."
        ) from None

    from streamlit.web.cli import main as streamlit

    preload.start()
    streamlit(streamlit_arguments(address, port), prog_name="streamlit")


def streamlit_arguments(address: str, port: int | None) -> list[str]:
    """Streamlit reads the other settings from the .streamlit folder beside the home page."""
    settings = {
        "server.address": address or "127.0.0.1",
        "server.port": port,
        "server.showEmailPrompt": "false",
        "server.fileWatcherType": "none",
        "server.maxUploadSize": MAX_BYTES >> 20,
        "browser.gatherUsageStats": "false",
    }
    return [
        "run",
        str(HOME_PAGE),
        *(f"--{key}={value}" for key, value in settings.items() if value),
    ]
