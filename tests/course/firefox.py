"""Drive an ordinary Firefox over WebDriver BiDi. Playwright needs its own build."""

import json
import shutil
import subprocess
import time
from contextlib import closing, contextmanager

from websocket import create_connection


class FirefoxPage:
    """The two methods of a Playwright page that a layout test needs."""

    def __init__(self, socket, viewport):
        self.socket = socket
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.create", type="tab")["context"]
        self.send(
            "browsingContext.setViewport", context=self.context, viewport=viewport
        )

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        reply = json.loads(self.socket.recv())
        assert reply["type"] == "success", reply
        return reply["result"]

    def goto(self, url):
        self.send(
            "browsingContext.navigate", context=self.context, url=url, wait="complete"
        )

    def evaluate(self, function):
        reply = self.send(
            "script.evaluate",
            expression=f"Promise.resolve(({function})()).then(JSON.stringify)",
            target={"context": self.context},
            awaitPromise=True,
        )
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])


@contextmanager
def firefox_page(profile, viewport):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "install Firefox"
    command = [program, "--headless", "--remote-debugging-port=0", "--profile", profile]
    announcement = profile / "WebDriverBiDiServer.json"
    with subprocess.Popen(command) as process:
        try:
            for _ in range(600):
                if announcement.exists() and announcement.stat().st_size:
                    break
                time.sleep(0.1)
            port = json.loads(announcement.read_bytes())["ws_port"]
            address = f"ws://127.0.0.1:{port}/session"
            with closing(
                create_connection(address, 120, suppress_origin=True)
            ) as socket:
                yield FirefoxPage(socket, viewport)
        finally:
            process.terminate()
