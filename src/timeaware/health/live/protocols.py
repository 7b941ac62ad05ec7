"""One reply in each wire protocol: tool calls by their ids, or else the text `done`."""

import json
from collections.abc import Callable, Mapping
from typing import Any, Protocol

Json = dict[str, Any]
Reply = Json | list[str]  # one object, or the events of a stream


class ToolCall(Protocol):
    @property
    def tool(self) -> str: ...
    @property
    def arguments(self) -> Json: ...


Calls = Mapping[str, ToolCall]
Writer = Callable[[Json, Calls, str], Reply]


def for_path(path: str) -> Writer | None:
    endings: dict[str, Writer] = {
        "/messages": anthropic_messages,
        "/responses": openai_responses,
        "/chat/completions": chat_completions,
        ":streamGenerateContent": gemini,
    }
    return next((reply for end, reply in endings.items() if path.split("?")[0].endswith(end)), None)


def anthropic_messages(request: Json, uses: Calls, reply_id: str) -> Reply:
    usage = {"input_tokens": 10, "output_tokens": 1}
    message = {
        "id": f"msg_{reply_id}",
        "type": "message",
        "role": "assistant",
        "model": request.get("model"),
    }
    blocks: list[tuple[Json, Json]] = [
        (
            {"type": "tool_use", "id": call_id, "name": use.tool, "input": {}},
            {"type": "input_json_delta", "partial_json": json.dumps(use.arguments)},
        )
        for call_id, use in uses.items()
    ] or [({"type": "text", "text": ""}, {"type": "text_delta", "text": "done"})]
    events = [_named("message_start", message={**message, "content": [], "usage": usage})]
    for index, (block, delta) in enumerate(blocks):
        events += [
            _named("content_block_start", index=index, content_block=block),
            _named("content_block_delta", index=index, delta=delta),
            _named("content_block_stop", index=index),
        ]
    return [
        *events,
        _named(
            "message_delta", delta={"stop_reason": "tool_use" if uses else "end_turn"}, usage=usage
        ),
        _named("message_stop"),
    ]


def openai_responses(request: Json, uses: Calls, reply_id: str) -> Reply:
    done: Json = {
        "type": "message",
        "role": "assistant",
        "content": [{"type": "output_text", "text": "done"}],
    }
    calls = [
        {"type": "function_call", "call_id": call_id, **_function(use)}
        for call_id, use in uses.items()
    ]
    usage = {"input_tokens": 10, "output_tokens": 1, "total_tokens": 11}
    return [
        _named("response.created", response={"id": reply_id}),
        *(_named("response.output_item.done", item=item) for item in calls or [done]),
        _named("response.completed", response={"id": reply_id, "usage": usage}),
    ]


def chat_completions(request: Json, uses: Calls, reply_id: str) -> Reply:
    message: Json = {"role": "assistant", "content": "done"}
    if uses:
        calls = [
            {"index": index, "id": call_id, "type": "function", "function": _function(use)}
            for index, (call_id, use) in enumerate(uses.items())
        ]
        message = {"role": "assistant", "tool_calls": calls}
    reason = "tool_calls" if uses else "stop"
    head = {"id": reply_id, "created": 1, "model": request.get("model")}
    usage = {"prompt_tokens": 10, "completion_tokens": 1, "total_tokens": 11}
    if not request.get("stream"):
        choice = {"index": 0, "message": message, "finish_reason": reason}
        return {**head, "object": "chat.completion", "choices": [choice], "usage": usage}
    head["object"] = "chat.completion.chunk"
    return [
        _data({**head, "choices": [{"index": 0, "delta": message, "finish_reason": None}]}),
        _data(
            {
                **head,
                "choices": [{"index": 0, "delta": {}, "finish_reason": reason}],
                "usage": usage,
            }
        ),
        "data: [DONE]\n\n",
    ]


def gemini(request: Json, uses: Calls, reply_id: str) -> Reply:
    calls: list[Json] = [
        {"functionCall": {"name": use.tool, "args": use.arguments}} for use in uses.values()
    ]
    content = {"role": "model", "parts": calls or [{"text": "done"}]}
    candidate = {"content": content, "finishReason": "STOP"}
    return [_data({"candidates": [candidate], "usageMetadata": {"totalTokenCount": 11}})]


def _function(use: ToolCall) -> Json:
    return {"name": use.tool, "arguments": json.dumps(use.arguments)}


def _named(name: str, **fields: object) -> str:
    return f"event: {name}\n" + _data({"type": name, **fields})


def _data(value: Json) -> str:
    return f"data: {json.dumps(value)}\n\n"
