"""Who may reach the app, and what it may reach, beyond what .streamlit/config.toml can say."""

import socket
from collections.abc import Sequence

LOOPBACK = ("localhost", "127.0.0.1", "::1")
# Streamlit's patterns match a host's ending, and a host that ends in a number is an address.
ANY_IPV4_ADDRESS = tuple(f"*.{last}" for last in range(256))


def allowed_hosts(address: str, names: Sequence[str]) -> list[str]:
    """What visitors may have in their address bar. Any other name could be a stranger's site that
    has pointed itself at this machine (DNS rebinding). An address in numbers cannot be."""
    hosts = [*LOOPBACK, *names]
    if address not in LOOPBACK:
        machine = socket.gethostname()
        short = machine.partition(".")[0]
        hosts += [address, machine, short, f"{short}.local", *ANY_IPV4_ADDRESS]
    return hosts


def keep_address_private() -> None:
    """Streamlit asks an outside service for this machine's public address, to print it and when
    another site's page tries to connect. It has no setting against that."""
    from streamlit import net_util

    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
