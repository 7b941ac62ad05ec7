"""The fields of Claude Code's rows that `learn` parses. A reader sees no other field.

Most of a transcript is files' contents, images and counts of tokens, which are quicker to skip.
"""

from typing import Any, TypedDict


def _only(names: str, **shaped: object) -> Any:
    fields = dict.fromkeys(names.split(), Any) | shaped
    return TypedDict("Fields", fields, total=False)  # type: ignore[operator]


def _content(block: Any) -> object:
    return list[block] | str


OF_A_ROW = """
    agentId content cwd forkedFrom isApiErrorMessage isCompactSummary isMeta isSidechain
    operation origin parentToolUseID permissionDecision permissionMode requestSessionId sessionId
    subtype timestamp toolCallEnded toolDenialByPerson toolDenialKind toolUseId type uuid version
"""
OF_A_RESULT = "agentId backgroundTaskId interrupted status stderr stdout task_id timedOutAfterMs"
BLOCK = _only("id input is_error name text tool_use_id type", content=_content(_only("text")))
PARTS = {
    "message": _only("model stop_reason", content=_content(BLOCK)),
    "toolUseResult": _only(OF_A_RESULT) | list | str,
}
# A row of progress may hold a subagent's row.
PROGRESS = _only("agentId elapsedTimeSeconds type", message=_only(OF_A_ROW, **PARTS))
ROW = _only(OF_A_ROW, attachment=_only("isMeta origin prompt type"), data=PROGRESS, **PARTS)
