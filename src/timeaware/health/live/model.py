"""A scripted model on loopback, for the live check and the tests. It keeps no header."""

import json
import threading
from collections.abc import Sequence
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from itertools import count
from socketserver import ThreadingTCPServer

from . import protocols
from .protocols import Json, Reply, ToolCall


class ScriptedModel:
    """Records each request and answers `done`. As an agent's proxy, it passes nothing on."""

    def __init__(self) -> None:
        self.requests: list[Json] = []
        self._ids = count(1)
        self._server = _Server(self)
        self.address = f"127.0.0.1:{self._server.server_address[1]}"
        self.url = f"http://{self.address}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def close(self) -> None:
        self._server.shutdown()
        self._server.server_close()

    def next_step(self, request: Json) -> Sequence[ToolCall] | int:
        """The tools to call, or none for `done`, or an HTTP error's number."""
        self.requests.append(request)
        return []

    def next_id(self) -> str:
        return f"call_{next(self._ids):04}"


class _Server(ThreadingTCPServer):
    """Not an HTTPServer, which looks its own name up in DNS."""

    daemon_threads = True

    def __init__(self, model: ScriptedModel) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.model = model


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def handle(self) -> None:
        with suppress(ConnectionError):  # The agent may be stopped at any time.
            super().handle()

    def do_POST(self) -> None:
        request, write = self._read(), protocols.for_path(self.path)
        if request is None or write is None:
            return self.send_error(404)
        step = self.server.model.next_step(request)
        if isinstance(step, int):
            return self.send_error(step)
        reply_id = self.server.model.next_id()
        uses = {f"{reply_id}_{index}": use for index, use in enumerate(step)}
        return self._send(write(request, uses, reply_id))

    def do_GET(self) -> None:
        self.send_error(404)

    do_CONNECT = do_HEAD = do_GET

    def log_message(self, format: str, *args: object) -> None:
        pass

    def _read(self) -> Json | None:
        try:
            request = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))))
        except ValueError:
            return None
        return request if isinstance(request, dict) else None

    def _send(self, reply: Reply) -> None:
        if isinstance(reply, dict):
            kind, text = "application/json", json.dumps(reply)
        else:
            kind, text = "text/event-stream", "".join(reply)
        self.send_response(200)
        self.send_header("content-type", kind)
        self.end_headers()
        self.wfile.write(text.encode())
