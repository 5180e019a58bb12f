"""Both ways of starting the app, up to where it would listen. The network is a mock."""

import json
import os
import subprocess
import sys

import pytest

from explorer.paths import APP

START = """
import json, socket, sys
from unittest.mock import Mock
from streamlit import config, net_util
from streamlit.web import bootstrap, cli
from streamlit.web.server.starlette.starlette_websocket import _is_origin_allowed as accepts
from explorer import preload
from explorer.cli import main

outside = net_util._make_blocking_http_get = Mock(return_value="203.0.113.9")
net_util.get_internal_ip = lambda: "192.0.2.7"
socket.gethostname = lambda: "Desk.school.test"
socket.create_server = preload.start = Mock()

def serve(*_, **__):
    bootstrap._print_url(False)
    found = {name: config.get_option(name) for name in sys.argv[2].split()}
    found["hosts"] = [h for h in sys.argv[1].split() if accepts(f"http://{h}:8501", f"{h}:8501")]
    if sys.argv[3] == "app":
        assert not accepts("http://stranger.test", "localhost:8501")
    print(json.dumps(found | {"lookups": outside.call_count}))

bootstrap.run = serve
(main if sys.argv[3] == "app" else cli.main)(sys.argv[3:])
"""
LOCAL = ["localhost", "127.0.0.1", "[::1]"]
NETWORK = ["192.0.2.7", "198.51.100.255", "desk", "desk.local", "desk.school.test"]
OTHERS = ["lab.test", "stranger.test", "192.0.2.7.stranger.test", "lab.streamlit.app"]
PRIVATE = {
    "server.address": "127.0.0.1",
    "server.maxUploadSize": 20,
    "server.showEmailPrompt": False,
    "server.fileWatcherType": "none",
    "browser.gatherUsageStats": False,
    "runner.postScriptGC": False,
}


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (["app"], {"hosts": LOCAL}),
        (["run", str(APP / "Home.py")], {"hosts": [*LOCAL, "lab.streamlit.app"]}),
        (
            ["app", "--address", "0.0.0.0", "--host", "https://Lab.test:8443/"],
            {"hosts": [*LOCAL, *NETWORK, "lab.test"], "server.address": "0.0.0.0"},
        ),
    ],
)
def test_it_answers_to_its_own_names_and_asks_nobody_for_its_address(command, expected, tmp_path):
    hosts = " ".join(LOCAL + NETWORK + OTHERS)
    printed = subprocess.check_output(
        [sys.executable, "-c", START, hosts, " ".join(PRIVATE), *command],
        cwd=tmp_path,
        env=os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"},
    )
    assert json.loads(printed.splitlines()[-1]) == PRIVATE | {"lookups": 0} | expected
