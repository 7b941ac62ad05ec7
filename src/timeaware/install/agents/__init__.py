"""What a manifest cannot say. A module named for the agent may define any of:

folders(home, machine) -> list[Path]     its profiles
finish(draft, folder) -> None            after the edits, on setup and on uninstall
diagnose(draft) -> Iterator[Finding]     checks that only doctor makes
"""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import Any


def function(agent: str, name: str) -> Callable[..., Any] | None:
    module = f"{__name__}.{agent}"
    return getattr(import_module(module), name, None) if find_spec(module) else None
