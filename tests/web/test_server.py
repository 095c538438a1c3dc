"""Starting and stopping."""

import os
import signal
import socket
import subprocess
import sys

import pytest

from tests.running import run
from tests.web.serving import Client

# A test run in the background hands down ignored signals.
SERVE = """
import signal
from crosstrain.cli.main import main
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)
main(["serve", "--demo", "--port", "0"])
"""


@pytest.mark.skipif(os.name != "posix", reason="It sends POSIX signals.")
@pytest.mark.parametrize("signals", ["SIGINT", "SIGINT SIGINT", "SIGTERM", "SIGHUP"])
def test_it_stops_quietly_with_a_stream_open_and_a_request_half_sent(tmp_path, signals):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(
        [sys.executable, "-c", SERVE], env=os.environ | {"TMPDIR": str(tmp_path)}, **pipes
    ) as process:
        try:
            greeting = [process.stdout.readline() for _ in range(4)]
            gm = Client(greeting[1].split()[-1])
            url = gm.base_url
            with socket.create_connection((url.host, url.port)) as asleep, gm.listening() as events:
                headers = f"Host: {url.host}\r\nOrigin: http://{url.host}\r\nContent-Length: 9"
                asleep.sendall(f"POST {url.path}do/roll HTTP/1.1\r\n{headers}\r\n\r\n{{".encode())
                next(events)
                assert any(tmp_path.iterdir())
                for name in signals.split():
                    process.send_signal(getattr(signal, name))
                    list(events)
                assert process.communicate(timeout=10)[0].strip() == ""
            gm.close()
        finally:
            process.kill()
    assert not any(tmp_path.iterdir())


def test_a_busy_port_is_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        ran = run(f"serve --demo --port {port}")
    assert ran.status == 1
    assert f"Port {port} cannot be opened: another program is using it" in ran.text
