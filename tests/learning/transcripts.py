"""Writes transcripts in the agents' shapes. tests/e2e/test_learning.py holds the real ones."""

import json
from itertools import count

from tests.support.sandbox import MONDAY
from timeaware.runtime.base.clock import utc
from timeaware.runtime.base.durations import DAY

NUMBERS = count()
BY_RULE = {"permissionDecision": {"decision": "accept", "source": "config"}}
BY_PERSON = {"permissionDecision": {"decision": "accept", "source": "user_temporary"}}


class Transcript:
    def __init__(self, path, now):
        self.path, self.now = path, now
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()

    def write(self, row, after=0):
        self.now += after
        with self.path.open("a") as file:
            print(json.dumps({"timestamp": utc(self.now), **row}), file=file)


class Claude(Transcript):
    def __init__(self, box, name="s", folder=None, now=MONDAY - 3 * DAY):
        super().__init__(box.home / f".claude/projects/project/{name}.jsonl", now)
        self.name, self.folder = name, str(folder or box.project)

    def row(self, kind, after=0, **fields):
        about = {"sessionId": self.name, "cwd": self.folder, "uuid": str(next(NUMBERS))}
        self.write({"type": kind, **about, "version": "2.1.358", **fields}, after)

    def prompt(self, text="go on", after=60, mode="default"):
        self.row("user", after, message={"content": text}, permissionMode=mode)

    def ask(self, command, after=2, tool="Bash"):
        call_id = f"toolu_{next(NUMBERS)}"
        use = {"type": "tool_use", "id": call_id, "name": tool, "input": {"command": command}}
        self.row("assistant", after, message={"content": [use], "stop_reason": "tool_use"})
        return call_id

    def answer(self, call_id, after, output="", *, failed=False, **fields):
        result = {"type": "tool_result", "tool_use_id": call_id, "content": output}
        content = [{**result, "is_error": failed}]
        self.row("user", after, message={"content": content}, **fields)

    def run(self, command, took, output=""):
        call_id = self.ask(command)
        self.answer(call_id, took, output, toolUseResult={"stdout": output}, **BY_RULE)
        return call_id

    def start_job(self, command, name):
        self.answer(self.ask(command), 0, toolUseResult={"backgroundTaskId": name}, **BY_RULE)

    def end_job(self, name, after):
        told = f"<task-notification><task-id>{name}</task-id><status>completed</status>"
        self.row("queue-operation", after, operation="enqueue", content=told)

    def stop(self, after=3):
        said = [{"type": "text", "text": "done"}]
        self.row("assistant", after, message={"content": said, "stop_reason": "end_turn"})

    def turn(self, command="make test", took=100):
        self.prompt()
        call_id = self.run(command, took)
        self.stop()
        return call_id

    def fork(self, box, name):
        """As versions that leave no mark on what they copy."""
        copy = Claude(box, name, self.folder, self.now)
        rows = map(json.loads, self.path.read_text().splitlines())
        copy.path.write_text("".join(json.dumps(r | {"sessionId": name}) + "\n" for r in rows))
        return copy


class Codex(Transcript):
    def __init__(self, box, name="s", now=MONDAY - 3 * DAY, **about):
        super().__init__(box.home / f".codex/sessions/2026/12/11/rollout-{name}.jsonl", now)
        own = {"id": name, "session_id": name, "cwd": str(box.project), "timestamp": utc(now)}
        self.write({"type": "session_meta", "payload": own | about})

    def log(self, kind, after=1, **record):
        row = "response_item" if "call" in kind else "event_msg"
        self.write({"type": row, "payload": {"type": kind, **record}}, after)

    def prompt(self, **started):
        self.log("task_started", **started)
        self.log("user_message")

    def call(self, tool, waited, status, **arguments):
        """As versions that write no item for a command."""
        call_id = f"call_{next(NUMBERS)}"
        self.log("function_call", name=tool, call_id=call_id, arguments=json.dumps(arguments))
        told = f"Chunk ID: 1\nWall time: {waited:.4f} seconds\nProcess {status}\nOutput:\n"
        self.log("function_call_output", waited, call_id=call_id, output=told)

    def command(self, words, took):
        item = {"type": "CommandExecution", "id": f"call_{next(NUMBERS)}", "exit_code": 0}
        item |= {"command": ["sh", "-c", words], "source": "unified_exec_startup"}
        self.log("item_completed", took, item=item | {"duration": {"secs": took}})
