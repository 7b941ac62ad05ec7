"""A Claude Code session, played from captured payloads through a real hook process."""

import json

from tests.support.sandbox import MONDAY, payload


class ClaudeSession:
    """Each method moves the clock by `after` seconds, and returns the note."""

    def __init__(self, box, name="s", folder=None, now=MONDAY - 50 * 60, **environ):
        self.box, self.name, self.now = box, name, now
        self.folder = folder or box.project
        self.environ = {"TIMEAWARE_INTERVAL": "off", "TIMEAWARE_HOURLY": "false", **environ}

    def send(self, name, after=0, **changes):
        self.now += after
        sent = payload(f"claude/{name}", session_id=self.name, cwd=str(self.folder), **changes)
        if "tool_use_id" in sent and "tool_use_id" not in changes:
            sent["tool_use_id"] = f"call{self.now}"
        out = self.box.hook("claude", stdin=sent, at=self.now, **self.environ).out
        note = json.loads(out)["hookSpecificOutput"]["additionalContext"] if out else ""
        return note.removeprefix("[timeaware] ")

    def prompt(self, after=0, text="go on"):
        return self.send("UserPromptSubmit", after, prompt=text)

    def run(self, command, after=1, took=0, output="", code=0, **changes):
        call = {"tool_input": {"command": command}, "duration_ms": took * 1000, **changes}
        if code:
            return self.send(
                "PostToolUseFailure", after, error=f"Exit code {code}\n{output}", **call
            )
        return self.send("PostToolUse", after, tool_response={"stdout": output}, **call)

    def use(self, tool, path, after=1, **changes):
        arguments = {"file_path": str(self.folder / path)}
        return self.send("PostToolUse", after, tool_name=tool, tool_input=arguments, **changes)

    def calls(self, *flags):
        listing = self.box.hook("ledger", "--session", self.name, "--json", *flags, at=self.now)
        return [json.loads(line) for line in listing.out.splitlines()]


def begun(box, *arguments, **options):
    session = ClaudeSession(box, *arguments, **options)
    session.prompt()
    return session
