"""Chromium and Firefox behind the same three calls. Playwright cannot drive a stock Firefox, but WebDriver BiDi can."""

import base64
import json
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from playwright.sync_api import sync_playwright
from websockets.sync.client import connect

from tests.support.command import wait_for


def installed(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"this needs {names[0]} on the PATH")


class Chromium:
    def __init__(self, browser, dark):
        self.page = browser.new_page(color_scheme="dark" if dark else "light", offline=True)

    def open(self, path, width):
        self.page.set_viewport_size({"width": width, "height": 844})
        self.page.goto(Path(path).resolve().as_uri())

    def evaluate(self, expression):
        return self.page.evaluate(expression)

    def pdf(self):
        return self.page.pdf(format="A4")


class Firefox:
    def __init__(self, socket):
        self.socket = socket
        self.call("session.new", capabilities={})
        self.tab = self.call("browsingContext.create", type="tab")["context"]

    def call(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self.socket.recv(120))
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, path, width):
        self.call("browsingContext.setViewport", context=self.tab, viewport={"width": width, "height": 844})
        self.call("browsingContext.navigate", context=self.tab, url=Path(path).resolve().as_uri(), wait="complete")

    def evaluate(self, expression):
        code = f"JSON.stringify(eval({json.dumps(expression)}) ?? null)"
        answer = self.call("script.evaluate", expression=code, target={"context": self.tab}, awaitPromise=False)
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def pdf(self):
        paper = {"width": 21.0, "height": 29.7}
        return base64.b64decode(self.call("browsingContext.print", context=self.tab, page=paper)["data"])


@contextmanager
def chromium():
    program = installed("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@contextmanager
def firefox(dark):
    program = installed("firefox-esr", "firefox")
    with TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        scheme = f'user_pref("layout.css.prefers-color-scheme.content-override", {int(not dark)});'
        Path(profile, "user.js").write_text(scheme + 'user_pref("network.dns.disabled", true);')
        line = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
        with subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            try:
                address = Path(profile, "WebDriverBiDiServer.json")
                wait_for(lambda: address.exists() and address.read_text().rstrip().endswith("}"))
                url = "ws://{ws_host}:{ws_port}/session".format(**json.loads(address.read_text()))
                with connect(url, max_size=None, proxy=None) as socket:
                    yield Firefox(socket)
            finally:
                process.terminate()


@contextmanager
def browser_named(name, dark):
    if name == "firefox":
        with firefox(dark) as browser:
            yield browser
    else:
        with chromium() as browser:
            yield Chromium(browser, dark)
