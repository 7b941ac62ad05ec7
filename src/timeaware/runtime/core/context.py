"""What a decision is made from."""

from __future__ import annotations

from ..base.clock import Zone
from ..base.record import Record
from ..settings import Settings
from .deadlines import Deadline
from .event import Call, Event
from .state import ModelContext, State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .usual_time import Forms, Usual

    Fingerprint = tuple[float, int, str]  # when it was modified, its size, its content's hash


class FileSnapshot(Record):
    """The watched files and git's HEAD as they are now. None is one that is gone."""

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


class Origin(Record):
    """Whom the deadline in the environment was given for."""

    process: str = ""  # the agent's
    is_own: bool = True
    shared_due: float | None = None  # what it meant to an earlier session of the same process


class Surroundings(Record):
    """All that is read for one event from the clock, the environment and the disk."""

    now: float
    zone: Zone
    payload_hash: str
    deadline: str = ""  # as the person wrote it
    deadline_origin: Origin = Origin()
    deadline_before_clear: Deadline | None = None
    deadline_for_all: Deadline | None = None
    ledger_path: str = ""
    install: str = ""  # the launcher's folder
    installed_at: int = 0
    snapshot: FileSnapshot | None = None
    log_read_until: float | None = None  # how far the adapter has now read the agent's own log
    terminal: str = ""  # where a person finds the agent
    pid_namespace: str = ""  # in which the agent's process id holds
    missed_at: float = 0  # when this session last had an event that could not be recorded
    skipped_at: float = 0  # when this agent last sent one that was too large to read
    tree: str = ""
    repository: str = ""  # looked up only when the session's folder is new

    slept: float = 0  # how long the machine has been suspended since it started
    # From the project's history.
    runs: dict[str, Forms] = {}  # by task, for the calls that may end with this event
    notable: dict[str, Usual] = {}  # by task, read only when they are due to be told
    usual_before_deadline: dict[str, Usual] = {}  # the same, read only while one runs
    edits: list[FileEdit] = []


class Pause(Record):
    """The time with no activity that an event ends."""

    began: float
    ended: float
    is_bound: bool = False  # The agent may have worked, unseen, for the first part of it.

    @property
    def length(self) -> float:
        return max(0, self.ended - self.began)


class Context(Record):
    """What each fact is shown. The state already counts this event's activity."""

    event: Event
    state: State
    model: ModelContext  # whose event it is
    settings: Settings
    surroundings: Surroundings
    pause: Pause | None
    previous_prompt: float | None
    previous_tree: str
    clock_went_back: float  # by at least this much, since the last activity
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
