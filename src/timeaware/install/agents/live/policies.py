"""Finds managed settings that could send a live check to a real provider."""

import os
import sys

from .. import switches
from ..wiring import Wiring


def first(wiring: Wiring) -> str | None:
    """Where one is. A file that cannot be read counts, since it might say anything."""
    for policy in wiring.manifest.policy:
        for path, content in switches.agents_files(policy.files, policy.syntax, wiring).items():
            is_harmless = isinstance(content, dict) and set(content) <= set(policy.harmless)
            if os.path.exists(path) and os.path.getsize(path) and not is_harmless:
                return str(path)
        if policy.registry and _is_in_registry(policy.registry):
            return f"the registry's {policy.registry}"
    return None


def _is_in_registry(key: str) -> bool:
    if sys.platform != "win32":
        return False
    import winreg

    for hive in winreg.HKEY_LOCAL_MACHINE, winreg.HKEY_CURRENT_USER:
        try:
            winreg.OpenKey(hive, key).Close()
        except FileNotFoundError:
            continue
        except OSError:
            pass  # It is there, but closed to us.
        return True
    return False
