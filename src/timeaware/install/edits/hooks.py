"""Our entries in a JSON file of hooks: append, update in place, and never move a neighbour."""

from pathlib import Path
from typing import Any, NamedTuple

from timeaware.formats.document import APPEND, Document
from timeaware.formats.text import KeyPath

from ..launcher import hook_command
from ..machine import SCOPES
from .draft import Draft, foreign_link


class Hooks(NamedTuple):
    path: str
    events: list[str]
    entry: dict[str, Any]
    command: dict[str, str]  # the manifest's command templates
    syntax: str = "json"
    entry_by_event: dict[str, dict[str, Any]] = {}  # the keys that differ for an event
    # Events added only with consent on an upgrade, since the agent stops to ask about new entries.
    need_consent: list[str] = []
    matcher: str | dict[str, str] = ""  # for every event, or by event
    grouped: bool = True  # entries lie in groups: [{"hooks": [entry]}]
    positional: bool = False  # the agent knows a group by its index
    frozen: bool = False  # the agent trusts an entry by its hash, so the command may never change
    requires: dict[str, Any] = {}  # at the top level, beside "hooks"
    scopes: list[str] = list(SCOPES)
    is_skill: bool = False

    def location(self, draft: Draft, folder: Path) -> Path:
        return folder / self.path

    def add(self, draft: Draft, folder: Path) -> None:
        document = self._open(draft, folder)
        if not self._ours(document):
            if document.path in draft.drop_ins and draft.is_link(document.path):
                raise foreign_link(document.path)
            document.track()
        # Where the user has hooks, these keys would switch on what they had left off.
        if len(self.entries(document.value)) == len(self._ours(document)):
            for key, value in self.requires.items():
                if key not in (document.value or {}):
                    document.add((key,), value)
        for event in self._events_to_wire(draft, document):
            entry = self.wanted(draft, event)
            if present := [path for path in self._ours(document) if path[1] == event]:
                self._update(document, present[0], entry)
            else:
                self._append(document, event, entry)
        self._drop_extras(document)

    def remove(self, draft: Draft, folder: Path) -> None:
        path = self.location(draft, folder)
        if hook_command.LAUNCHER.encode() not in (draft.read(path) or b""):
            return
        document = self._open(draft, folder)
        ours = self._ours(document)
        for entry in reversed(ours):
            self._take_out(document, entry)
        if ours and not self.entries(document.value):
            self._remove_required(document)

    def wanted(self, draft: Draft, event: str) -> dict[str, Any]:
        forms = hook_command.forms(self.command, draft.target, event, finds_home=not self.frozen)
        template = self.entry | self.entry_by_event.get(event, {})
        entry = {key: _filled(value, forms) for key, value in template.items()}
        return entry if self.grouped else self.matching(event) | entry

    def matching(self, event: str) -> dict[str, str]:
        """The `matcher` key, if this event has one."""
        matcher = self.matcher.get(event) if isinstance(self.matcher, dict) else self.matcher
        return {"matcher": matcher} if matcher else {}

    def entries(self, value: Any) -> dict[KeyPath, Any]:
        """Everyone's entries by their paths, in the file's order."""
        hooks = value.get("hooks") if isinstance(value, dict) else None
        found: dict[KeyPath, Any] = {}
        for event, items in hooks.items() if isinstance(hooks, dict) else ():
            for index, item in enumerate(_listed(items)):
                if not self.grouped:
                    found["hooks", event, index] = item
                elif isinstance(item, dict):
                    for inner, entry in enumerate(_listed(item.get("hooks"))):
                        found["hooks", event, index, "hooks", inner] = entry
        return found

    def is_ours(self, entry: object) -> bool:
        return hook_command.is_ours(entry, self.command)

    def _open(self, draft: Draft, folder: Path) -> Document:
        document = draft.document(self.location(draft, folder), self.syntax)
        if "timeaware" in self.path:  # A file that the manifest names for us is ours alone.
            draft.drop_ins.add(document.path)
        document.ours += [self.requires, *map(self.matching, self.events)]
        for path in self._ours(document):
            # Someone may have put a key of their own into our entry.
            document.ours += [document.get(*path, key) for key in self.entry]
        return document

    def _events_to_wire(self, draft: Draft, document: Document) -> list[str]:
        wired = {path[1] for path in self._ours(document)}
        if not wired or draft.has_consent or draft.target.is_system:
            return self.events
        return [event for event in self.events if event in wired or event not in self.need_consent]

    def _ours(self, document: Document) -> list[KeyPath]:
        return [path for path, entry in self.entries(document.value).items() if self.is_ours(entry)]

    def _update(self, document: Document, path: KeyPath, entry: dict[str, Any]) -> None:
        for key, value in entry.items():  # Keys that the user added stay.
            document.put((*path, key), value, remember=False)
        group = path[:3]
        # A matcher would also hold for anyone else's entry in the group.
        if self.grouped and len(document.get(*group, "hooks")) == 1:
            for key, value in self.matching(str(path[1])).items():
                document.put((*group, key), value, remember=False)

    def _append(self, document: Document, event: str, entry: dict[str, Any]) -> None:
        groups = _listed(document.get("hooks", event))
        vacant = {**self.matching(event), "hooks": []}
        if self.positional and vacant in groups:
            document.add(("hooks", event, groups.index(vacant), "hooks", APPEND), entry)
        elif self.grouped:
            document.add(("hooks", event, APPEND), {**vacant, "hooks": [entry]})
        else:
            document.add(("hooks", event, APPEND), entry)

    def _drop_extras(self, document: Document) -> None:
        """Removes a second entry of ours for an event, and any for an event no longer wanted."""
        ours = self._ours(document)
        firsts = {next((path for path in ours if path[1] == event), None) for event in self.events}
        for path in reversed(ours):
            if path not in firsts:
                self._take_out(document, path)

    def _take_out(self, document: Document, path: KeyPath) -> None:
        group, handlers = path[:3], path[:4]
        if not self.grouped or len(document.get(*handlers)) > 1 or document.recorded(handlers):
            document.remove(path)
        elif self.positional and document.get(*path[:2], int(path[2]) + 1) is not None:
            document.put(handlers, [], remember=False)  # An empty group keeps later indexes.
        else:
            document.remove(group)

    def _remove_required(self, document: Document) -> None:
        left = set(document.value or {})
        # With no receipt, the required keys are taken for ours if nothing else is left.
        presumed = document.undo is None and left <= set(self.requires)
        for key in reversed(self.requires):
            if key in left and (presumed or document.recorded((key,))):
                document.remove((key,))


def _filled(value: Any, forms: dict[str, str]) -> Any:
    if isinstance(value, list):
        return [_filled(item, forms) for item in value]
    if isinstance(value, dict):
        return {key: _filled(item, forms) for key, item in value.items()}
    return forms.get(value, value)


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []
