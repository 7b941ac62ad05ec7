"""A scripted model on loopback. It speaks four protocols and records what it is sent."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import NamedTuple

from . import protocols


class Use(NamedTuple):
    """A tool call, and how long the test's clock says that it takes."""

    tool: str
    arguments: dict
    seconds: float = 3


class Model:
    """Each request that offers tools gets the script's next step, or `done` when none is left.

    A step is a Use, a list of them to run at once, an HTTP error's number, or None for `done`.
    A function among them is called before the next step is given.
    """

    def __init__(self, clock):
        self.clock = clock
        self.script = []
        self.requests = []
        self._ids = count(1)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def next_step(self, request):
        if not request.get("tools"):
            return []  # A title or a summary.
        self.requests.append(request)
        while self.script and callable(self.script[0]):
            self.script.pop(0)()
        step = self.script.pop(0) if self.script else []
        if isinstance(step, Use):
            step = [step]
        if step and isinstance(step, list):
            self.clock.advance(max(use.seconds for use in step))
        return step or []

    def next_id(self):
        return f"call_{next(self._ids):04}"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        protocol = protocols.for_path(self.path)
        if protocol is None:
            return self.send_error(404)
        request, model = json.loads(body), self.server.model
        step = model.next_step(request)
        if isinstance(step, int):
            return self.send_error(step)
        reply_id = model.next_id()
        uses = {f"{reply_id}_{index}": use for index, use in enumerate(step)}
        reply = protocol(request, uses, reply_id)
        self.send_response(200)
        self.send_header(
            "content-type", "application/json" if isinstance(reply, dict) else "text/event-stream"
        )
        self.end_headers()
        return self.wfile.write(
            (json.dumps(reply) if isinstance(reply, dict) else "".join(reply)).encode()
        )

    def do_GET(self):
        """The agents also have this server as their proxy, so nothing leaves the machine."""
        with suppress(ConnectionError):
            self.send_error(404)

    do_CONNECT = do_HEAD = do_GET

    def log_message(self, *_):
        pass
