"""Runs a real llama.cpp with its default settings. Benchmarks use it too.

It is the server, since `llama-completion` on a busy machine now and then drops or repeats a piece
of what it prints.
"""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection

PROGRAM = shutil.which("llama-server")
ONE_THREAD = os.environ | {"LLAMA_ARG_THREADS": "1"}  # two crawl on a busy machine
PATIENCE = 600  # seconds


@contextmanager
def serving(file):
    """Yields a function from a prompt to (what is written after it, seconds in the model)."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def request(method, path, body=None):
        with closing(HTTPConnection("127.0.0.1", port, timeout=PATIENCE)) as connection:
            connection.request(method, path, body and json.dumps(body))
            return json.load(connection.getresponse())

    def complete(prompt, **options):
        reply = request("POST", "/completion", {"prompt": prompt, **options})
        assert reply.get("stop_type") == "eos", reply
        timings = reply["timings"]
        return reply["content"], (timings["prompt_ms"] + timings["predicted_ms"]) / 1000

    command = [PROGRAM, "-m", file, "--host", "127.0.0.1", "--port", str(port)]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=ONE_THREAD, **quiet) as server:
        try:
            deadline = time.monotonic() + PATIENCE
            while True:
                assert server.poll() is None and time.monotonic() < deadline, "It did not start."
                with suppress(ConnectionError):
                    if request("GET", "/health").get("status") == "ok":
                        break
                time.sleep(0.05)
            yield complete
        finally:
            server.kill()
