"""Notices that an agent was used and our hook did not run, whatever the cause."""

import os
import time
from pathlib import Path

from timeaware.install.agents.code import Plugin
from timeaware.install.agents.manifest import Manifest
from timeaware.install.finding import Finding
from timeaware.install.launcher import hook_command
from timeaware.install.machine import Target
from timeaware.install.records import markers, receipt
from timeaware.runtime import settings
from timeaware.runtime.base import durations, files, project
from timeaware.runtime.base.errors import TimeawareError
from timeaware.runtime.store import sessions, traces

from . import prompted
from .prompted import Prompted

NOT_RUN_YET = "The agent has not run the hook yet"


def unheard_session(manifest: Manifest, target: Target, plugin: Plugin | None) -> Prompted | None:
    """The newest prompted session begun since setup, if the hook has not run in it or after it.

    The hook's mark outlives retention, and is also left while paused or with the ledger off.
    Raises TimeawareError if the agent's records cannot be read.
    """
    if (set_up_at := _set_up_at(manifest, target, plugin)) is None:
        return None
    state_folder = settings.load(manifest.id, str(target.install)).state_folder
    moment = max(set_up_at, traces.last(state_folder, manifest.id, "fired") or 0)
    try:
        found = list(prompted.since(moment, manifest, target.machine))
    except (OSError, ImportError) as error:
        problem = f"{manifest.name}'s sessions cannot be read ({error})"
        raise TimeawareError(problem, "Mend that, and run doctor again.") from None
    if is_project_only(target, plugin):
        found = [each for each in found if _is_in_project(each.folder, target.machine.project)]
    # A session dated in the future is left out, since no run of the hook could be later.
    newest = max((each for each in found if each.began <= time.time()), default=None)
    if newest is None or _is_explained_by_settings(newest, manifest.id, str(target.install)):
        return None
    # An agent may date a session only after our hook has run for its first prompt.
    ours = sessions.Session(state_folder, sessions.session_name(manifest.id, newest.id))
    return None if os.path.exists(ours.state_file) else newest


def is_project_only(target: Target, plugin: Plugin | None) -> bool:
    return plugin.is_project_only if plugin else target.scope == "project"


def finding(manifest: Manifest, session: Prompted) -> Finding:
    ago = durations.brief(time.time() - session.began)
    problem = f"The hook never ran in {manifest.name}'s newest session, which began {ago} ago"
    fix = (
        f"Fix any other problem here. Then restart {manifest.name}, read its warnings and send a "
        "prompt: any run of the hook clears this. If it stays, upgrade timeaware and run setup."
    )
    return Finding(problem, fix + _off_flags(manifest))


def not_run_yet(manifest: Manifest) -> Finding:
    return Finding(NOT_RUN_YET, "Start the agent, and have it run a tool." + _off_flags(manifest))


def _off_flags(manifest: Manifest) -> str:
    flags = "; ".join(manifest.off_flags)
    return f" These also turn the hook off: {flags}." if flags else ""


def _set_up_at(manifest: Manifest, target: Target, plugin: Plugin | None) -> float | None:
    """When the install last changed. None if it has no hooks here, or nothing says when."""
    if plugin:
        dated = [plugin.hook, *plugin.recorded_in]
    else:
        record = receipt.path_of(target, manifest.id)
        if not (markers.path_of(target, manifest.id).exists() and record.exists()):
            return None
        dated = [record, target.install / hook_command.LAUNCHER]
    return max(filter(None, (files.modified(str(path)) for path in dated)), default=None)


def _is_explained_by_settings(session: Prompted, agent: str, install: str) -> bool:
    """Whether settings explain a silent session: they turn us off, or have changed since."""
    paths = [*settings.own_files(install).values(), settings.team_file(session.folder)]
    have_changed = any((files.modified(path) or 0) > session.began for path in paths)
    return have_changed or not settings.load(agent, install, session.folder).enabled


def _is_in_project(folder: str, top: Path) -> bool:
    """Whether a folder is in the project's own checkout. A worktree inside may lack its files."""
    if not os.path.isabs(folder):
        return False
    inner, outer = os.path.realpath(folder), os.path.realpath(top)
    return project.is_inside(inner, outer) and project.checkout(inner) in (None, outer)
