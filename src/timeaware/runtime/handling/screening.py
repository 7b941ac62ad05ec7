"""Every event passes here before the core sees it, so that it holds only what may be stored.

The event's hashes are keyed. Names that the person had erased are removed, and so are all names and
paths from a project that turns `ledger` off.
"""

from __future__ import annotations

import os

from ..core.event import IN_PART, Call, Event
from ..settings import Settings
from ..store.formats.erased import ErasedNames
from ..store.formats.key import Key
from . import projects
from .permission import Permission


class Screen:
    def __init__(self, agent: str, install: str, settings: Settings) -> None:
        self.permission = Permission(agent, install, settings)
        self.key = Key(settings.state_folder)
        self._erased = ErasedNames(settings.state_folder, self.key)
        self._places: projects.Places = {}

    def admit(self, event: Event, folder: str, tree: str) -> None:
        """`folder` is where the session began, and `tree` is the working tree that it is in now."""
        for earlier in event.earlier:
            self.admit(earlier, folder, tree)
        places = {event.folder, *map(os.path.dirname, event.paths(folder))}
        places.update(event.call.folders if event.call else ())
        # A session with no ledger at all keeps the names that its own next notes need.
        is_recorded = self.permission.in_folder(folder)
        event.is_off_record = is_recorded and not all(map(self.permission.in_folder, places))
        may_keep_title = is_recorded and not event.is_off_record
        if event.title and (not may_keep_title or self._erased.is_part_of(event.title)):
            event.title = ""
        event.prompt_hash = event.prompt_hash and self.key.keyed(event.prompt_hash)
        event.scheduled = event.scheduled and tuple(map(self.key.keyed, event.scheduled))
        if event.call:
            event.call.is_off_record = event.is_off_record
            self.admit_call(event.call, tree)
            event.call.scope = event.call.scope if is_recorded else ""

    def admit_call(self, call: Call, tree: str) -> None:
        if call.is_off_record or self._erased.has_any:
            self._drop_names(call, tree)
        projects.place_call(call, tree, self._places)
        if not call.repository:
            call.scope = ""
        elif call.scope and self._erased.is_part_of(f"{call.task} {call.scope}"):
            call.scope = IN_PART
        call.folder, call.folders, call.named_folder = "", (), ""
        self.key.key_call(call)

    def _drop_names(self, call: Call, tree: str) -> None:
        kept = (file for file in call.files if not self._erased.is_part_of(file.removeprefix(tree)))
        call.files = () if call.is_off_record else tuple(kept)
        if call.is_off_record or self._erased.is_part_of(call.label):
            call.label = None
        if call.is_off_record or self._erased.is_part_of(call.task):
            call.task, call.is_memorable, call.is_mostly_quick = None, False, False
