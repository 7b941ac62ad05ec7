"""A scripted model on loopback for the live check. No request's headers are kept."""

import json
import threading
from collections.abc import Sequence
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from itertools import count
from socketserver import ThreadingTCPServer
from typing import Any

from timeaware.runtime.base.values import json_object

Json = dict[str, Any]
Reply = Json | list[str] | int  # one object, the events of a stream, or an HTTP error's number
DONE_BLOCK = {"type": "text", "text": ""}, {"type": "text_delta", "text": "done"}
DONE_ITEM = {
    "type": "message",
    "role": "assistant",
    "content": [{"type": "output_text", "text": "done"}],
}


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

    def reply(self, path: str, request: Json) -> Reply:
        for ending, write in ("/messages", anthropic_messages), ("/responses", openai_responses):
            if path.endswith(ending):
                self.requests.append(request)
                return write(request, self.next_id())
        return 404

    def next_id(self) -> str:
        return f"call_{next(self._ids):04}"


def anthropic_messages(
    request: Json,
    reply_id: str,
    blocks: Sequence[tuple[Json, Json]] = (DONE_BLOCK,),
    stop_reason: str = "end_turn",
) -> Reply:
    usage = {"input_tokens": 10, "output_tokens": 1}
    message = {"id": f"msg_{reply_id}", "type": "message", "role": "assistant", "usage": usage}
    events = [
        _event("message_start", message={**message, "model": request.get("model"), "content": []})
    ]
    for index, (block, delta) in enumerate(blocks):
        events += [
            _event("content_block_start", index=index, content_block=block),
            _event("content_block_delta", index=index, delta=delta),
            _event("content_block_stop", index=index),
        ]
    ending = _event("message_delta", delta={"stop_reason": stop_reason}, usage=usage)
    return [*events, ending, _event("message_stop")]


def openai_responses(request: Json, reply_id: str, items: Sequence[Json] = (DONE_ITEM,)) -> Reply:
    usage = {"input_tokens": 10, "output_tokens": 1, "total_tokens": 11}
    return [
        _event("response.created", response={"id": reply_id}),
        *(_event("response.output_item.done", item=item) for item in items),
        _event("response.completed", response={"id": reply_id, "usage": usage}),
    ]


def data_event(value: Json) -> str:
    return f"data: {json.dumps(value)}\n\n"


def _event(name: str, **fields: object) -> str:
    return f"event: {name}\n" + data_event({"type": name, **fields})


class _Server(ThreadingTCPServer):
    """A plain TCP server, since HTTPServer looks its own name up in DNS."""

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
        request = json_object(self.rfile.read(int(self.headers.get("content-length", 0))))
        self._send(self.server.model.reply(self.path.partition("?")[0], request))

    def do_GET(self) -> None:
        self.send_error(404)

    do_CONNECT = do_HEAD = do_GET

    def log_message(self, format: str, *args: object) -> None:
        pass

    def _send(self, reply: Reply) -> None:
        if isinstance(reply, int):
            self.send_error(reply)
            return
        if isinstance(reply, dict):
            kind, text = "application/json", json.dumps(reply)
        else:
            kind, text = "text/event-stream", "".join(reply)
        self.send_response(200)
        self.send_header("content-type", kind)
        self.end_headers()
        self.wfile.write(text.encode())
