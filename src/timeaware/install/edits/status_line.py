"""The one slot that an agent has for a status line. Ours goes in only where it is empty."""

from pathlib import Path
from typing import NamedTuple

from ..launcher import hook_command
from .draft import Draft

KEY = "statusLine"
REFRESH_SECONDS = 5  # Without a refresh, the line stands still while the agent is idle.


class StatusLine(NamedTuple):
    path: str
    command: dict[str, str]  # by posix or windows, as a hook's
    syntax: str = "json"
    # Patterns of other files that may set a status line: `above` outrank ours, and `below` do not.
    above: list[str] = []
    below: list[str] = []

    def add(self, draft: Draft, folder: Path) -> None:
        document = draft.document(folder / self.path, self.syntax)
        command = hook_command.forms(self.command, draft.target, "", finds_home=True)["{command}"]
        if document.get(KEY) is None:
            if hook_command.LAUNCHER not in document.text:
                document.track()
            slot = {"type": "command", "command": command, "refreshInterval": REFRESH_SECONDS}
            document.put((KEY,), slot)
        elif self.is_ours(document.get(KEY)):
            document.put((KEY, "command"), command, remember=False)

    def remove(self, draft: Draft, folder: Path) -> None:
        content = draft.read(folder / self.path) or b""
        # A file that cannot hold ours is not parsed, so a fault in it is no obstacle.
        if KEY.encode() in content and hook_command.LAUNCHER.encode() in content:
            document = draft.document(folder / self.path, self.syntax)
            if self.is_ours(document.get(KEY)):
                document.ours += [(KEY,), document.get(KEY)]
                document.remove((KEY,))

    def is_ours(self, slot: object) -> bool:
        return hook_command.is_ours(slot, self.command)
