"""`app`."""

import socket
from contextlib import suppress
from ipaddress import ip_address
from typing import Annotated
from urllib.parse import urlsplit

import typer

from explorer import preload
from explorer.cli.shared import ChallengeFiles, ProgramFiles
from explorer.paths import HOME_PAGE
from explorer.problems.files import MAX_BYTES
from explorer.problems.typed import quoted
from explorer.refusal import Refusal
from explorer.serving import allowed_hosts, keep_address_private


def app(
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="[default: the first free from 8501]")
    ] = None,
    address: Annotated[
        str, typer.Option(help="0.0.0.0 shares the app with your network.")
    ] = "127.0.0.1",
    host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Another name by which visitors reach the app."),
    ] = None,
    program: ProgramFiles = None,
    challenge: ChallengeFiles = None,
) -> None:
    """Open the app in a browser."""
    address = address or "127.0.0.1"
    hosts = allowed_hosts(address, [host_name(typed) for typed in host or []])
    try:
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        socket.create_server((address, port or 0), family=family).close()
    except (OSError, TypeError) as error:
        raise Refusal(
            f"The app cannot listen there: {error}; change --port or --address."
        ) from None

    from streamlit.web.cli import main as streamlit

    preload.start()
    keep_address_private()
    streamlit(streamlit_arguments(address, port, hosts), prog_name="streamlit")


def host_name(typed: str) -> str:
    """
    >>> [host_name(typed) for typed in ("lab.test", "https://Lab.test:8443/", "fd00::7")]
    ['lab.test', 'lab.test', 'fd00::7']
    """
    with suppress(ValueError):
        return ip_address(typed).compressed
    with suppress(ValueError):
        if name := urlsplit(typed if "//" in typed else f"//{typed}").hostname:
            return name.encode("idna").decode()  # as browsers send it
    raise Refusal(f"{quoted(typed)} is not a host's name; give one such as lab.example.org.")


def streamlit_arguments(address: str, port: int | None, hosts: list[str]) -> list[str]:
    """Streamlit reads the other settings from the .streamlit folder beside the home page."""
    settings = {
        "server.address": address,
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
        *(f"--server.allowedHosts={host}" for host in hosts),
    ]
