"""What an adapter makes of a payload: one event, the same for every agent."""

from __future__ import annotations

import os

from ..base.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    Kind = Literal[
        "start",
        "prompt",
        "call_start",
        # A call has run for `ago` seconds. An event with no call says that it has stopped.
        "running",
        "call",  # A call's result is back, though the call may run on as a job.
        "job_end",
        "wait",  # for the person's approval or answer
        "wait_end",
        "turn_end",
        "session_end",
        "compaction",
        "rewind",
    ]
    Outcome = Literal["ok", "failed", "timed-out", "interrupted", "running", "unknown"]
    Verdict = Literal["passed", "failed", ""]  # from a tool's closing summary; "" if none is seen
    Ending = Literal["done", "interrupted", "error"]

MAIN = ""  # stands for the main model, where a subagent's id would be
SLOW = 30  # From this length on, a task's time is worth telling.
QUICKEST_FAILURE = 1.5  # A task that fails in fewer seconds never really began.
SINGLE_FILES, IN_PART = "on single files", "in part"  # scopes that name no folder
TIMED_OUT, KILLED = 124, (137, 143)  # exit codes of `timeout`
NOT_FOUND = (127, 9009)  # exit codes for an unknown command, in a POSIX shell and in cmd
TIME_TO_DIE = 15


class Call(Record):
    """A tool call, with its arguments and output reduced to hashes."""

    tool: str
    args_hash: str
    identity: str = ""  # equal for two calls that do the same, in the same folder
    label: str | None = None
    task: str | None = None
    form: str = ""  # a hash of the part of the task that ran; empty for the whole task
    scope: str = ""  # the form's name, such as `tests/unit`; empty for the whole task, or no name
    named_folder: str = ""  # the full path of a folder in the arguments; never stored
    is_memorable: bool = False  # The duration helps to predict the task's next run.
    never_ends: bool = False  # The command is a server or a watcher, which runs until stopped.
    is_mostly_quick: bool = False  # The task gets no history, though it may be slow at times.
    folder: str = ""  # where the task ran, going by the command; never stored
    folders: tuple[str, ...] = ()  # where each step of the command ran; never stored
    is_off_record: bool = False  # The call touched a project that turns `ledger` off.
    repository: str = ""  # the repository whose history the call belongs in
    is_elsewhere: bool = False  # `repository` is not the session's own.
    limit: float | None = None  # the command's own time limit, as in `timeout 100`
    sleep: float = 0  # the seconds of `sleep` that the command has beside its task
    only_waits: bool = False  # The call's purpose is to wait, as with `sleep`.

    duration: float | None = None
    includes_wait: bool = False  # The duration may hold a wait for approval.
    waits_are_reported: bool = False  # Such a wait comes as an event, so none goes unnoticed.
    duration_unreliable: bool = False  # The duration includes an approval or a suspend.
    waited: float = 0  # how long its subagents waited for the person; not part of `duration`

    outcome: Outcome = "unknown"
    exit_code: int | None = None
    hides_exit_code: bool = False  # A pipe, `|| true` or a later command hides the exit code.
    says_passed: bool = False  # The exit code is hidden, but the tool's summary shows a pass.
    may_be_cut_off: bool = False  # A filter such as `head` may have ended the task early.
    outran_limit: bool = False  # The agent moved the call to the background at its time limit.
    failure: str = ""  # equal for two failures that are the same
    answer: str = ""  # equal for two outputs that are the same, and empty if it is not known

    job: str = ""  # the agent's name for the job, if the call runs on in the background
    end_is_reported: bool = False  # The agent will tell of the job's end without being asked.
    wakes_agent: bool = False  # The job's end starts a new turn.
    may_answer: bool = False  # An exit code other than 0 need not be a failure.
    judge: str = ""  # the tool whose summary may show how a job with a hidden status has ended
    verdicts: dict[str, Verdict] = {}  # by tool: the verdict in a job's last output

    files: tuple[str, ...] = ()
    edits: bool = False
    may_switch_branch: bool = False
    is_repeat: bool = False  # The call failed in the same way as the last time.
    asks_person: bool = False
    delegates: bool = False  # The call starts a subagent.

    @property
    def success(self) -> bool | None:
        return None if self.outcome in ("running", "unknown") else self.outcome == "ok"

    @property
    def form_key(self) -> str:
        """What a task's history files this run under."""
        return f"{self.form} {self.scope}".strip()

    @property
    def may_have_failed(self) -> bool:
        is_hidden = self.outcome == "unknown" and self.hides_exit_code and not self.says_passed
        return self.outcome == "failed" or is_hidden

    @property
    def ran_through(self) -> bool:
        """Whether it came to an end of its own, and neither broke at once nor was cut off."""
        if self.outcome == "ok":
            return True
        if self.outcome not in ("failed", "unknown") or self.duration is None:
            return False
        broke_at_once = self.may_have_failed and self.duration - self.sleep <= QUICKEST_FAILURE
        may_be_killed = self.outcome == "unknown" and self.duration >= (self.limit or float("inf"))
        may_be_cut_off = self.may_be_cut_off and not self.says_passed
        return not (broke_at_once or may_be_killed or may_be_cut_off)

    @property
    def has_sure_time(self) -> bool:
        """Whether the duration is known to be the call's own, with no wait and no suspend in it."""
        may_hide_wait = self.includes_wait and not self.waits_are_reported
        return self.duration is not None and not (self.duration_unreliable or may_hide_wait)

    @property
    def counts(self) -> bool:
        """Whether this run says something about how long the task's next will take."""
        return self.is_memorable and self.has_sure_time and self.ran_through

    @property
    def hung(self) -> bool:
        return self.outcome == "timed-out" or (self.outcome == "running" and self.outran_limit)

    @property
    def reached_its_limit(self) -> bool:
        """Whether `timeout` ended the command. Behind a pipe, only the duration shows this."""
        if self.limit is None or self.outcome not in ("failed", "unknown"):
            return False
        overrun = -1 if self.duration is None else self.duration - self.sleep - self.limit
        is_hidden = self.exit_code in (None, 0, *KILLED) and not self.includes_wait
        return self.exit_code == TIMED_OUT or (is_hidden and 0 <= overrun <= TIME_TO_DIE)

    def as_run(self, ended: float) -> tuple[float, float, bool]:
        took = max(0, (self.duration or 0) - self.sleep)
        return round(ended, 1), round(took, 2), self.may_have_failed


class Abilities(Record):
    """What is true of an agent whatever the event. An adapter declares them; a shim sends them."""

    shows_messages: bool = False  # An answer can carry a message for the person alone.
    stamps_prompts: bool = False  # The agent puts the time on each prompt itself.
    ends_turns: bool = True  # The agent reports the end of each turn.
    tells_running: bool = False  # The agent sends `running` for each call that takes a while.
    hides_work: bool = False  # Some of its tools run with no event.
    hides_interruptions: bool = False  # A turn that the person stops may end with no event.


class Event(Record):
    agent: str
    kind: Kind
    session: str
    subagent: str = MAIN
    id: str = ""
    turn: str = ""  # the agent's id for the turn, by which a prompt is known to join it
    folder: str = ""
    call: Call | None = None
    ending: Ending = "done"  # how the turn ended
    extends_turn: bool = False  # The turn had ended before, and another hook made the model go on.
    covers: tuple[float, float] | None = None  # the span of time that a compaction's summary covers
    is_off_record: bool = False  # The event is from a project that turns `ledger` off.

    # These describe a prompt.
    human: bool = False
    ago: float = 0  # how many seconds before this event the prompt was sent, or the call began
    joins_turn: bool = False  # The prompt was sent while the agent was at work.
    prompt_hash: str = ""
    command: str | None = None  # the text after `/timeaware`, if the prompt starts so

    # Extras that only some agents supply. None means that the agent did not say.
    earlier: tuple[Event, ...] = ()  # events that no hook heard of, oldest first
    at: float | None = None  # when the event happened, if it is heard of late
    last_activity: float | None = None
    follows_clear: bool = False  # The session takes the place of one that the person cleared.
    time_limit: float | None = None  # the seconds until the agent itself ends this run
    scheduled: tuple[str, ...] | None = None  # the hashes of prompts that a timer will send
    jobs: tuple[str, ...] | None = None  # the names of the jobs that still run
    process: int | None = None
    server: str = ""  # a word in the command of a process that may serve many terminals
    status_file: str = ""  # the file that the adapter's `observe` reads
    transcript: str = ""  # the transcript's path, if `status_file` is another file
    title: str | None = None  # the name that the person gave the session
    is_headless: bool = False  # A script or a schedule runs the session.
    script_words: tuple[str, ...] = ()  # Any of these in the agent's command means the same.
    platform: str = ""
    zone: str = ""

    agent_name: str = ""  # the name to show, if it is not the capitalised id
    abilities: Abilities = Abilities()
    can_speak: bool = False  # Text in the answer to this event reaches the model.
    midrun_is_safe: bool = True  # The model's provider accepts a note beside a call's result.
    ends_waits: bool = False  # Each open wait will get a `wait_end`, so this call ends none.

    @property
    def is_activity(self) -> bool:
        return self.kind in ("prompt", "call", "wait", "wait_end", "turn_end")

    @property
    def finished_call(self) -> Call | None:
        return self.call if self.kind == "call" else None

    def began(self, now: float) -> float:
        if self.call:
            return now - (self.call.duration or 0) - self.call.waited
        return now - self.ago

    def paths(self, project: str) -> list[str]:
        """The absolute paths of the files that the call read or edited."""
        if not (self.call and self.call.files and self.kind == "call"):
            return []
        joined = [os.path.join(self.folder or project, name) for name in self.call.files]
        return [os.path.normpath(path) for path in joined if os.path.isabs(path)]
