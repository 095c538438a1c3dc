"""A player's evening in WebKit, the engine of every iPhone's browser."""

import os
import signal
import socket
import subprocess
from contextlib import closing

import httpx
import pytest

from tests.web.serving import is_listening, program, soon

NIB = "Nib Sparrow"


class Browser:
    """As much of the WebDriver protocol as the test needs. Each step is tried until the page is ready for it."""

    def __init__(self, http):
        self._http = http
        self._session = f"/session/{http.post('/session', json={'capabilities': {}}).json()['value']['sessionId']}"

    def close(self):
        self._http.delete(self._session)

    def post(self, command, **body):
        return self._http.post(f"{self._session}/{command}", json=body)

    def _on(self, path, command, **body):
        found = self.post("element", using="xpath", value=path)
        (element,) = found.json()["value"].values() if found.is_success else [None]
        return element and self.post(f"element/{element}/{command}", **body).is_success

    def press(self, words, within="main"):
        soon(lambda: self._on(f"//{within}//*[self::button or self::a][contains(., '{words}')]", "click"))

    def type(self, name, text, within):
        soon(lambda: self._on(f"//{within}//input[@name='{name}']", "value", text=text))

    def run(self, script, *arguments):
        return self.post("execute/sync", script=script, args=arguments).json()["value"]

    def sees(self, selector, words):
        script = "return document.querySelector(arguments[0])?.innerText.includes(arguments[1])"
        soon(lambda: self.run(script, selector, words) is True)


@pytest.fixture
def webkit():
    driver, screen = program("WebKitWebDriver"), program("xvfb-run")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen([screen, "--auto-servernum", driver, f"--port={port}"], start_new_session=True) as process:
        try:
            soon(lambda: is_listening(port))
            http = httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60)
            with http, closing(Browser(http)) as browser:
                yield browser
        finally:
            os.killpg(process.pid, signal.SIGTERM)


def test_a_player_joins_rolls_spends_fate_and_answers_a_call(serve, webkit):
    table = serve("mastery")
    gm = table.sit("gm")
    gm.did("move", move="award", who=NIB, fate=1)
    webkit.post("url", url=table.link("player", NIB).replace("/join/", "/join#"))
    webkit.press("Stealth")
    webkit.press("-20", "*[@id='modifiers']")
    webkit.sees("#preview", "Stealth -20")
    webkit.type("dice", "99", "dialog")
    webkit.press("Roll", "dialog//footer")
    webkit.sees("#result", "Failure")
    webkit.type("dice", "5", "*[@id='result']")
    webkit.press("Fate", "*[@id='result']")
    webkit.sees("#feed", "Fate")
    gm.did("call", test="Awareness", who=NIB)
    webkit.press("Roll it")
    webkit.sees("#result", "Awareness")
    gm.did("add-condition", name="Darkness", amount=-10)
    webkit.sees("#status", "Darkness")
    webkit.post("url", url=table.url)
    webkit.press(f"Continue as {NIB}")
    webkit.sees("h1", NIB)
    assert len(table.command("log --kind roll --json").json["entries"]) == 2
