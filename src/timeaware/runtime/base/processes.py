"""The machine's processes: whether one still runs, and which are our ancestors."""

from __future__ import annotations

import os
import sys

from . import files
from .record import Record

MOST_ANCESTORS = 64


class Process(Record):
    id: int
    name: str  # the id and the start time, since ids are reused
    parent: int
    program: str
    executable: str  # the name of the program's own file, where `program` may be that of a link
    command: str


def pid_namespace() -> str:
    """Names where this process's id is valid, since machines and containers may share a home."""
    if sys.platform == "win32":
        return ""
    link = "/proc/self/ns/pid"
    namespace = os.readlink(link) if os.path.islink(link) else ""
    return " ".join(name + namespace for name in (os.uname().nodename, _machine_mark()) if name)


def _machine_mark() -> str:
    """Identifies the machine even after its host name changes, as when a Mac changes network."""
    try:
        if sys.platform == "darwin":
            return str(os.stat("/var/db/.AppleSetupDone").st_mtime_ns)
        return (files.read("/proc/sys/kernel/random/boot_id") or b"").decode().strip()
    except OSError:
        return ""


def is_gone(process_id: int, seen_in: str) -> bool:
    """Whether a process is known to have ended. Never on Windows, where asking sends a Ctrl-C."""
    if set(seen_in.split()).isdisjoint(pid_namespace().split()):
        return False
    try:
        os.kill(process_id, 0)
    except ProcessLookupError:
        return True
    except PermissionError:
        pass  # A sandbox may forbid the question.
    return False


def ancestors() -> list[Process]:
    """This process's ancestors, nearest first. The list is empty on Windows."""
    if sys.platform == "win32":
        return []
    describe = _from_proc if sys.platform == "linux" else table_from_ps().get
    found: list[Process] = []
    parent = os.getppid()
    while len(found) < MOST_ANCESTORS and (process := describe(parent)):
        found.append(process)
        parent = process.parent
    return found


def running(program_file: str) -> list[Process]:
    """The processes whose executable has this name."""
    if sys.platform != "linux":
        return [each for each in table_from_ps().values() if each.executable == program_file]
    ids = (int(entry) for entry in os.listdir("/proc") if entry.isdecimal())
    return list(
        filter(None, (_from_proc(each) for each in ids if executable(each) == program_file))
    )


def arguments(process_id: int) -> list[str]:
    """A process's arguments, on Linux only: `ps` joins them, so a prompt could pass for flags."""
    try:
        return os.fsdecode(files.read(f"/proc/{process_id}/cmdline") or b"").split("\0")[:-1]
    except OSError:
        return []


def age(process: Process) -> float:
    """The seconds since a process started, on Linux only."""
    uptime = float((files.read("/proc/uptime") or b"0").split()[0])
    return uptime - int(process.name.split()[1]) / os.sysconf("SC_CLK_TCK")


def variable(process_id: int, name: str) -> str:
    """The value that a process started with, on Linux only."""
    try:
        environ = b"\0" + (files.read(f"/proc/{process_id}/environ") or b"")
    except OSError:
        return ""
    return os.fsdecode(environ.partition(f"\0{name}=".encode())[2].partition(b"\0")[0])


def terminal(process_id: int) -> str:
    """The terminal that a process reads, such as /dev/pts/4, on Linux only. Else ""."""
    device = link(process_id, "fd/0")
    is_numbered = device[-1:].isdigit() and device.rstrip("0123456789") in ("/dev/pts/", "/dev/tty")
    return device if is_numbered else ""


def executable(process_id: int) -> str:
    return os.path.basename(link(process_id, "exe")).removesuffix(" (deleted)")


def link(process_id: int, name: str) -> str:
    try:
        return os.readlink(f"/proc/{process_id}/{name}")
    except OSError:
        return ""  # The process has ended, or is another user's.


def table_from_ps() -> dict[int, Process]:
    """Every process by id, for a system with no /proc, such as macOS."""
    import subprocess

    command = ["/bin/ps", "-A", "-ww", "-o", "pid=,ppid=,lstart=,ucomm=,args="]
    listing = subprocess.run(command, capture_output=True, env={"LC_ALL": "C"}, check=False).stdout
    table = {}
    for row in map(str.split, listing.decode(errors="replace").splitlines()):
        if len(row) > 8 and row[0].isdecimal() and row[1].isdecimal():
            own, parent, _, _, _, began, _, program, *words = row
            table[int(own)] = Process(
                id=int(own),
                name=f"{own} {began}",
                parent=int(parent),
                program=program,
                executable=program,
                command=" ".join(words),
            )
    return table


def _from_proc(process_id: int) -> Process | None:
    try:
        status = files.read(f"/proc/{process_id}/stat") or b""
        command = files.read(f"/proc/{process_id}/cmdline", 4096) or b""
    except OSError:
        return None  # The process has just ended, or is hidden from this user.
    program, _, rest = status.decode(errors="replace").partition("(")[2].rpartition(")")
    if not rest or not command:
        return None
    return Process(
        id=process_id,
        name=f"{process_id} {rest.split()[19]}",
        parent=int(rest.split()[1]),
        program=program,
        executable=executable(process_id) or program,
        command=command.decode(errors="replace").replace("\0", " "),
    )
