"""Runs one agent against the scripted model, with a scratch state folder, and says what it saw."""

import json
import tempfile
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from timeaware.install.agents.code import Invocation, Live, LiveRun
from timeaware.install.agents.wiring import Wiring
from timeaware.runtime.base import files
from timeaware.runtime.base.values import json_object
from timeaware.runtime.store import traces

from . import processes
from .model import ScriptedModel

TIME_LIMIT = 60  # seconds, for each agent


@dataclass(frozen=True)
class Observed:
    exit_code: int | None  # None if the agent ran out of time
    sent_a_request: bool
    hook_ran: bool
    hook_spoke: bool
    hook_errors: list[str]
    note: str | None  # a note that the hook gave and that reached the model


def run(
    program: str, live: Live, wiring: Wiring, settings: dict[str, str], *, in_place: bool
) -> Observed:
    """Runs the agent in the working folder or an empty one. `settings` are the hook's variables.

    CannotCheck may be raised, but only before any prompt is sent.
    """
    agent, deadline = wiring.manifest.id, time.monotonic() + TIME_LIMIT
    # Not in /tmp, where anyone can write: OpenCode loads plugins from every folder above its own.
    scratch = tempfile.TemporaryDirectory(
        prefix=".timeaware-", dir=wiring.target.machine.home, ignore_cleanup_errors=True
    )
    with scratch as folder, closing(ScriptedModel()) as model:
        state = str(Path(folder, "state"))
        empty = Path(folder, "empty")
        empty.mkdir()
        place = wiring.target.machine.cwd if in_place else empty
        ours = {
            **_proxy(model),
            **settings,
            "TIMEAWARE_STATE_DIR": state,
            "TIMEAWARE_DEBUG": "true",
            "TIMEAWARE_ALERTS": "false",
        }

        def launch(start: Invocation) -> processes.Ended:
            environ = {**wiring.target.machine.environ, **ours, **start.environ}
            return processes.run([program, *start.arguments], environ, place, deadline)

        run = LiveRun(model.url, Path(folder), ours, read=lambda start: _output(launch(start)))
        ended = launch(live.invocation(run))
        # The label alone is no proof: the skill and people's own instructions quote notes.
        given, sent = _notes_given(state), json.dumps(model.requests)
        return Observed(
            exit_code=ended.exit_code,
            sent_a_request=bool(model.requests),
            hook_ran=traces.last(state, agent, "fired") is not None,
            hook_spoke=bool(given),
            hook_errors=traces.errors_since(state, agent, 0),
            note=next((note for note in given if json.dumps(note)[1:-1] in sent), None),
        )


def _proxy(model: ScriptedModel) -> dict[str, str]:
    """Proxy variables that send the agent's other traffic to the scripted model, which drops it."""
    names = dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"), model.url)
    names["NO_PROXY"] = model.address
    return names | {name.lower(): value for name, value in names.items()}


def _output(ended: processes.Ended) -> bytes:
    return ended.output if ended.exit_code == 0 else b""


def _notes_given(state: str) -> list[str]:
    lines = (files.read(traces.log_file(state, "debug")) or b"").splitlines()
    return [row["note"] for row in map(json_object, lines) if row.get("note")]
