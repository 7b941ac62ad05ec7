"""The machine and the scope that a command works on, and where our own files go there."""

import os
import re
import shutil
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from timeaware.runtime.base import paths
from timeaware.runtime.base.errors import TimeawareError, usage_error
from timeaware.runtime.base.project import working_tree
from timeaware.runtime.settings import editing

from . import record_format
from .record_format import Records, Shape

SCOPES = ("user", "project", "system")
VARIABLE = re.compile(r"\$([A-Z_]+)")


@dataclass(frozen=True)
class Machine:
    os: str
    home: Path
    cwd: Path
    environ: Mapping[str, str]
    records: Path
    root: Path | None = None
    is_wsl: bool = False

    @classmethod
    def current(cls, root: str | None = None) -> "Machine":
        is_wsl = sys.platform == "linux" and "microsoft" in os.uname().release.lower()
        return cls(
            os={"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux"),
            home=Path.home(),
            cwd=_working_folder(),
            environ=dict(os.environ),
            records=record_format.users_folder(Path.home()),
            root=Path(os.path.expanduser(root)).resolve() if root else None,
            is_wsl=is_wsl or "WSL_DISTRO_NAME" in os.environ,
        )

    def system_path(self, path: str) -> Path:
        return self.root / re.sub(r"^([A-Z]:)?/", "", path) if self.root else Path(path)

    def final_path(self, path: Path) -> str:
        """A path as the machine that is built from `--root` will see it."""
        if self.root and path.is_relative_to(self.root):
            drive = "C:/" if self.os == "windows" else "/"
            return drive + path.relative_to(self.root).as_posix()
        return path.as_posix()

    def expand(self, choices: list[str], base: Path) -> Path:
        """The first choice whose variables are all set."""
        choice = next(c for c in choices if all(map(self.environ.get, VARIABLE.findall(c))))
        text = VARIABLE.sub(lambda variable: self.environ[variable[1]], choice)
        if text == "~" or text.startswith(("~/", "~\\")):
            return self.home / text[2:]
        return self.cwd / text if choice.startswith("$") else base / text

    @property
    def data_folder(self) -> Path:
        """Where agents that follow XDG keep their data, on every system."""
        return self.expand(["$XDG_DATA_HOME", "~/.local/share"], self.home)

    def program(self, name: str, folders: list[str] | None = None) -> str | None:
        """Finds a program on PATH, and never in the working folder, where Windows looks unasked."""
        listed = self.environ.get("PATH", "").split(os.pathsep) if folders is None else folders
        found = shutil.which(name, path=os.pathsep.join(filter(os.path.isabs, listed)))
        return found if found and os.path.isabs(found) else None

    @cached_property
    def project(self) -> Path:
        return Path(working_tree(str(self.cwd)))


@dataclass(frozen=True)
class Target:
    machine: Machine
    scope: str

    @property
    def is_system(self) -> bool:
        return self.scope == "system"

    @property
    def scope_flag(self) -> str:
        return "" if self.scope == "user" else f" --scope {self.scope}"

    @property
    def install(self) -> Path:
        """The folder of the launcher and the runtime. Projects use the user's."""
        if not self.is_system:
            return self.machine.home / paths.USER_INSTALL
        windows = self.machine.os == "windows"
        folder = paths.WINDOWS_SYSTEM_INSTALL if windows else paths.POSIX_SYSTEM_INSTALL
        return self.machine.system_path(folder)

    @property
    def records(self) -> Path:
        """The folder of receipts and backups."""
        if not self.is_system:
            return self.machine.records
        if self.machine.os == "windows":
            return self.install / "records"
        return self.machine.system_path("/var/lib/timeaware")

    @property
    def backups(self) -> Path:
        return self.records / "backups"

    @property
    def lock(self) -> Path:
        return self.records / "setup.lock"

    @property
    def settings(self) -> Path:
        if self.is_system:
            return self.install / paths.MACHINE_SETTINGS
        return self.machine.home / paths.USER_SETTINGS

    @property
    def stored(self) -> Records:
        return Records(self.records, self.install, None if self.is_system else self.machine.home)

    def own_record(self, folder: Path, pattern: str, shape: Shape) -> Path:
        """This target's record in `folder`. The `*` in `pattern` stands for the target's key."""
        if self.scope != "project":
            return folder / pattern.replace("*", self.scope)
        return self.stored.of_project(self.machine.project.resolve(), folder, pattern, shape)

    @property
    def about(self) -> dict[str, str]:
        """The fields by which a record says whose it is."""
        if self.scope != "project":
            return {}
        return {"project": self.portable(self.machine.project.resolve())}

    @property
    def boundary(self) -> Path | None:
        """The folder outside which no agent's file may resolve, if the scope has one."""
        return {"project": self.machine.project, "system": self.machine.root}.get(self.scope)

    @property
    def how_to_write(self) -> str:
        if self.is_system:
            return "System scope needs root or an administrator."
        return "Make it writable and run this again."

    def portable(self, path: Path) -> str:
        """A path for a record, which `from_portable` finds again, also in a copy of the home."""
        if self.is_system:
            return self.machine.final_path(path)
        return record_format.portable(path, self.machine.home)

    def from_portable(self, path: str) -> Path:
        if self.is_system:
            return self.machine.system_path(path)
        return record_format.expand(path, self.machine.home)

    def check_usable(self) -> None:
        machine = self.machine
        if self.scope == "project" and machine.project.resolve() == machine.home.resolve():
            gone = "" if _has_working_folder() else "the working folder is gone, and "
            raise usage_error(
                f"{gone}the home folder is not a project", "Run this inside a project."
            )
        if not self.is_system:
            editing.refuse_foreign_home()

    def check_inside(self, path: Path) -> None:
        if self.boundary and not path.resolve().is_relative_to(self.boundary.resolve()):
            problem = f"resolves to {path.resolve()}, outside {self.boundary}"
            raise TimeawareError(problem, "Replace the link, or use another scope.", path)

    def check_not_in_git(self, path: Path) -> None:
        """Refuses a link into .git, where a clone could have us write a file that git runs."""
        real, base = path.resolve(), (self.boundary or self.machine.home).resolve()
        steps = [step for step in (real, *real.parents) if not base.is_relative_to(step)]
        if any(step.name.lower() == ".git" for step in steps):
            raise TimeawareError(
                f"resolves to {real}, which is git's own", "Remove the link.", path
            )


def _working_folder() -> Path:
    """The working folder, or the home if it was deleted: only project scope needs the real one."""
    return Path.cwd() if _has_working_folder() else Path.home()


def _has_working_folder() -> bool:
    try:
        return bool(os.getcwd())
    except OSError:
        return False
