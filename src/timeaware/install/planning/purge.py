"""What `uninstall --purge` also deletes. File by file, since `state_dir` may hold other things."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from timeaware.runtime import settings
from timeaware.runtime.base import files, paths
from timeaware.runtime.base.errors import TimeawareError, TooNew
from timeaware.runtime.store import names, sessions
from timeaware.runtime.store.formats import project, read_object

from ..change import Change, Role, files_under, read
from ..machine import Target
from ..records import backups, folders
from . import settings_plan

USERS_KEEP_THEIRS = (
    f"Each user's ledgers and settings stay, by default in ~/{paths.USER_STATE} and "
    f"~/{paths.USER_SETTINGS}. To delete them, each runs: timeaware uninstall --purge"
)
# Names in a `state_dir` that nobody else would choose, and so are ours.
OUR_NAMES = re.compile(
    rf"sessions/\.?{names.SESSION}\..+|projects/{names.PROJECT}/.+"
    rf"|{names.UNRECORDED}/{names.SESSION}|.+{re.escape(files.TEMPORARY)}"
)
# Names that are ours only if the file is also empty or a record with a version.
OWN_FILES = "|".join(map(re.escape, [*names.RECORDS, *names.LOGS]))
LIKELY_NAMES = re.compile(rf"{names.AGENTS}/\w+\.\w+|({OWN_FILES})(\.\w+)*")
OUR_CONTENT = re.compile(rb'\Z|\{"v": ?\d+, ?"')


def changes(target: Target) -> list[Change]:
    for error in settings_plan.in_force(target).unreadable if target.is_system else ():
        if isinstance(error, TooNew):
            raise error
    _refuse_if_newer(lambda: backups.listed(target.machine))
    found = [target.settings] if target.settings.exists() else []
    found += files_under(target.backups) + files_under(target.records / "receipts")
    if not target.is_system:  # State is each user's own.
        found += _state_files(target)
    return [Change(path, b"", None, Role.DATA) for path in dict.fromkeys(found)]


def project_around(folder: Path) -> list[Path]:
    """The project's history folder that is `folder` or its parent, as a list of one or none."""
    return [
        each
        for each in (folder, folder.parent)
        if each.parent.name == "projects" and re.fullmatch(names.PROJECT, each.name)
    ]


def _state_files(target: Target) -> list[Path]:
    for error in settings.load().unreadable:
        if b"state" in (read(Path(error.path or "")) or b"").lower():
            problem = f"{error.problem}, so where it keeps the ledgers is not known"
            raise TimeawareError(problem, "Correct it, and run this again.", error.path)
    usual = target.machine.home / paths.USER_STATE
    # The usual folder is ours alone, unless it is a link. The lock and folder list go last.
    found = [] if usual.is_symlink() else files_under(usual)
    for folder in sorted({usual, *map(Path, settings.state_folders(paths.SYSTEM_INSTALL))}):
        _refuse_newer_state(str(folder))
        inner = [path for name in names.FOLDERS for path in files_under(folder / name)]
        found += [path for path in [*folder.glob("*"), *inner] if _is_ours(path, folder)]
    return [path for path in found if path not in (target.lock, folders.record(target))]


def _refuse_newer_state(folder: str) -> None:
    """Refuses to purge a later release's state, since only it knows what its records need."""
    for _, session in sessions.newest_first(folder):
        _refuse_if_newer(session.load)
        _refuse_if_newer(session.ledger.last_time)
    histories = (path for each in project.every(folder) for path in files_under(Path(each.folder)))
    versions = dict.fromkeys(histories, project.VERSION)
    versions |= {Path(folder, name): names.RECORD_VERSION for name in names.RECORDS}
    for path, version in versions.items():
        _refuse_if_newer(partial(read_object, str(path), version, project.LARGEST))


def _refuse_if_newer(reading: Callable[[], object]) -> None:
    try:
        reading()
    except TooNew:
        raise
    except (OSError, TimeawareError):
        return  # A damaged file is purged like any other.


def _is_ours(path: Path, folder: Path) -> bool:
    name = path.relative_to(folder).as_posix()
    if OUR_NAMES.fullmatch(name):
        return True
    is_likely = LIKELY_NAMES.fullmatch(name) and path.is_file()
    return bool(is_likely and OUR_CONTENT.match(files.read(str(path), 100) or b""))
