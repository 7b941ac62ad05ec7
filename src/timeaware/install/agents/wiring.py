"""One agent at one scope, as its own code and doctor's checks see it."""

from typing import NamedTuple

from ..edits.draft import Draft
from ..machine import Target
from .manifest import Manifest


class Wiring(NamedTuple):
    manifest: Manifest
    draft: Draft
    with_hooks: bool = True  # false for an uninstall, and for the skill alone

    @property
    def target(self) -> Target:
        return self.draft.target
