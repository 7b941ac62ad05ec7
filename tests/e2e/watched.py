"""A session in a terminal on the real clock, seen as its model, its ledger and `sessions` see it.

The agents date their own files, so the clock that tests move would disagree with them.
"""

import json
import time

from .conversation import notes

GAP = 3


def until_exists(name):
    """A shell's wait, which gives up in the end, so that a failed test leaves nothing running."""
    return f"for _ in $(seq 1500); do [ -e {name} ] && break; sleep 0.1; done"


class Watched:
    def __init__(self, agent, open_terminal, *arguments, trust=True):
        self.agent, self.box = agent, agent.box
        self.box.timeaware("setup", agent.id, "--yes", *["--trust"] * trust)
        self.box.configure(gap=f"{GAP}s", slow_call="1s", midrun="on")
        self._open = lambda: open_terminal(agent, *arguments)
        self.reopen()

    def reopen(self):
        self.terminal = self._open()

    def turn(self, prompt, *script, until="waiting"):
        """Returns the prompt's note, once `sessions` gives that status."""
        before = self._notes()
        request = self.terminal.prompt(prompt, *script)
        self.wait_for_status(until)
        sent = notes(request)
        return " ".join(sent[len(before) :] if sent[: len(before)] == before else sent)

    @property
    def last_note(self):
        """As the model got it."""
        return self._notes()[-1]

    def statuses(self):
        """The oldest session first."""
        listed = self.box.timeaware("sessions", "--json").json["sessions"]
        return [each["status"] for each in sorted(listed, key=lambda each: each["started_at"])]

    def wait_for_status(self, status):
        self.terminal.wait_until(lambda: self.statuses()[-1] == status)

    def wait_for_file(self, name):
        self.terminal.wait_until((self.box.project / name).exists)

    def let_pass(self, seconds):
        end = time.monotonic() + seconds
        self.terminal.wait_until(lambda: time.monotonic() > end)

    def calls(self):
        """Those of the latest session."""
        session = max(self.box.rows("prompt"), key=lambda row: row["at"])["session"]
        listing = self.box.hook("ledger", "--session", session, "--json", at=time.time())
        return [json.loads(line) for line in listing.out.splitlines()]

    def endings(self):
        return [row["ending"] for row in self.box.rows("turn_end")]

    def _notes(self):
        requests = self.agent.model.requests
        return notes(requests[-1]) if requests else []
