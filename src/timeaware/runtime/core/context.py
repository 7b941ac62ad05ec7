"""The inputs from which the core decides on a note."""

from __future__ import annotations

from ..base.clock import Zone
from ..base.record import Record
from ..settings import Settings
from .deadlines import Deadline
from .event import IN_PART, SINGLE_FILES, Call, Event
from .figure import Usual
from .state import ModelContext, State
from .usual_time import Forms

Fingerprint = tuple[float, int, str]  # a file's modification time, size and hash


class FileSnapshot(Record):
    """The watched files and git's HEAD as they are now. A file that is gone maps to None."""

    files: dict[str, Fingerprint | None] = {}
    head: Fingerprint | None = None
    branch: str | None = None
    timed_out: bool = False


class FileEdit(Record):
    """A file that another session edited in this working tree."""

    path: str
    at: float
    session: str
    agent_name: str


class Hang(Record):
    """A command that reached its time limit."""

    task: str
    form: str
    scope: str
    at: float
    seconds: float  # for which it had run, or 0 if that is not known
    session: str
    is_over: bool = False  # The command has finished since.

    @staticmethod
    def of(call: Call, session: str, now: float) -> Hang:
        task, seconds = call.task or "", round(call.duration or 0, 1) if call.has_sure_time else 0
        return Hang(
            task=task, form=call.form, scope=call.scope, at=now, seconds=seconds, session=session
        )

    @property
    def key(self) -> str:
        """One folder's runs are one command, but runs of single files may each be another."""
        form = self.form if self.scope in (SINGLE_FILES, IN_PART) else ""
        return f"{self.task} {self.scope} {form}"

    def is_of(self, call: Call) -> bool:
        return self.key == Hang.of(call, self.session, self.at).key


class Origin(Record):
    """Which session the value of TIMEAWARE_DEADLINE was meant for."""

    process: str = ""  # identifies the agent's process
    is_own: bool = True
    shared_due: float | None = None  # the moment that the process's last session took it for


class Surroundings(Record):
    """All that is read for one event from the clock, the environment and the disk."""

    now: float
    zone: Zone
    payload_hash: str
    deadline: str = ""  # the value of TIMEAWARE_DEADLINE
    deadline_origin: Origin = Origin()
    before_clear: State | None = None  # of the session whose place this new one takes
    deadline_for_all: Deadline | None = None
    ledger_path: str = ""
    install: str = ""  # the launcher's folder
    installed_at: int = 0
    snapshot: FileSnapshot | None = None
    log_read_until: float | None = None  # how far the adapter has now read the agent's own log
    terminal: str | None = None  # the agent's tmux pane or terminal device, if it was looked up
    pid_namespace: str = ""  # the namespace of the agent's process id
    missed_at: float = 0  # when this session last had an event that could not be recorded
    skipped_at: float = 0  # when this agent last sent a payload too large to read
    tree: str = ""
    repository: str = ""  # looked up only when the session's folder is new

    slept: float = 0  # how long the machine has been suspended since it started
    # From the project's history.
    runs: dict[str, Forms] = {}  # by task, for the calls that may end with this event
    notable: dict[str, Usual] = {}  # by name; read only when the first note is due
    usual_before_deadline: dict[str, Usual] = {}  # by name; read only while a deadline runs
    edits: list[FileEdit] = []
    hangs: list[Hang] = []  # in other sessions


class Pause(Record):
    """A stretch with no activity, which the current event ends."""

    began: float
    ended: float
    is_bound: bool = False  # The length is an upper bound: the agent may have worked unseen.

    @property
    def length(self) -> float:
        return max(0, self.ended - self.began)


class Context(Record):
    """The input of each fact's `tell`. The state already counts this event's activity."""

    event: Event
    state: State
    model: ModelContext  # of the main model or the subagent that the event belongs to
    settings: Settings
    surroundings: Surroundings
    pause: Pause | None
    previous_prompt: float | None
    previous_tree: str
    clock_went_back: float  # how many seconds at least, since the last activity
    ended_jobs: list[Call]

    @property
    def now(self) -> float:
        return self.surroundings.now

    @property
    def zone(self) -> Zone:
        return self.surroundings.zone

    @property
    def began(self) -> float:
        return self.event.began(self.now)
