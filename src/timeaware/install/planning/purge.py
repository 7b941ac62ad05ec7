"""What `uninstall --purge` also deletes. File by file, since `state_dir` may hold other things."""

import re
from pathlib import Path

from timeaware.runtime import settings
from timeaware.runtime.base import files, paths
from timeaware.runtime.store import recent, sessions, shared_files

from ..change import Change, Role, files_under
from ..machine import Target

USERS_KEEP_THEIRS = (
    f"Each user's ledgers and settings stay, by default in ~/{paths.USER_STATE} and "
    f"~/{paths.USER_SETTINGS}. To delete them, each runs: timeaware uninstall --purge"
)
SUBFOLDERS = ("sessions", "projects", "agents")
SESSION_FILE = re.compile(
    rf"sessions/\.?{sessions.NAME}\.(json|jsonl|jsonl\.gz|lock|missed)({re.escape(files.TEMPORARY)})?"
)
PROJECT_FILE = re.compile(
    rf"projects/{shared_files.FOLDER}/(lock|\.?{shared_files.FILE}({re.escape(files.TEMPORARY)})?)"
)
TIME_MARK = re.compile(r"agents/\w+\.(fired|spoke|skipped)|upkeep|recent\.json\.lock")
LOG = re.compile(r"(errors|debug)\.log(\.1)?")
RECENT_START = re.compile(rb'\{"v": \d+, "sessions": ')
LOG_START = re.compile(rb'\{"v": \d+, "at": "')


def state_folders(target: Target) -> set[Path]:
    if target.is_system:
        return set()  # State is each user's own.
    in_use = map(Path, settings.state_folders(paths.SYSTEM_INSTALL))
    return {target.machine.home / paths.USER_STATE, *in_use}


def changes(target: Target) -> list[Change]:
    found = [target.settings] if target.settings.exists() else []
    for folder in sorted(state_folders(target)):
        nearby = [
            *folder.glob("*"),
            *(p for name in SUBFOLDERS for p in files_under(folder / name)),
        ]
        found += [path for path in nearby if _is_ours(path, path.relative_to(folder).as_posix())]
    found += files_under(target.records / "backups") + files_under(target.records / "receipts")
    return [Change(path, b"", None, Role.DATA) for path in found]


def _is_ours(path: Path, name: str) -> bool:
    """A name that anyone might choose is not enough: the content must be ours too."""
    if TIME_MARK.fullmatch(name):
        return path.is_file() and path.stat().st_size == 0
    if LOG.fullmatch(name) and path.is_file():
        with path.open("rb") as log:
            return bool(LOG_START.match(log.read(100)))
    if name in (recent.FILE, files.temporary_name(recent.FILE)) and path.is_file():
        with path.open("rb") as listing:
            return bool(RECENT_START.match(listing.read(100)))
    return bool(SESSION_FILE.fullmatch(name) or PROJECT_FILE.fullmatch(name))
