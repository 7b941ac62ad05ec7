"""The kinds of edit that a manifest can ask for. Each is a pair: `add`, and `remove` to undo it."""

from .file import File
from .hooks import Hooks
from .setting import Setting

__all__ = ["KINDS", "Edit", "File", "Hooks", "Setting"]

Edit = File | Hooks | Setting
KINDS: dict[str, type[Edit]] = {"file": File, "skill": File, "hooks": Hooks, "setting": Setting}
