"""Each limit that the manager's pages state, from both sides. A time is never measured."""

import json
import re
import sys
import time

import pytest

from tests.support.sandbox import REPOSITORY, WINDOWS, payload, posix_only
from timeaware import resources
from timeaware.install.launcher import interpreter
from timeaware.runtime import hook
from timeaware.runtime.base import clock, files
from timeaware.runtime.handling import handler

from .places import Place

MIB = 2**20
DAY = 24 * 60 * 60


def page(name):
    return " ".join((REPOSITORY / f"docs/{name}.md").read_text(encoding="utf-8").split())


def padded(content, size):
    """JSON of exactly this size, by one more string in it."""
    text = json.dumps({"padding": "", **content})
    return text.replace('""', '"' + "x" * (size - len(text)) + '"', 1)


@pytest.mark.parametrize(("size", "code"), [(8 * MIB, 0), (8 * MIB + 1, 1)])
def test_setup_takes_a_config_of_8_mib(box, size, code):
    box.write(".claude/settings.json", padded({}, size))
    assert ("8 MiB" in Place(box, "claude").setup("--dry-run", code=code).said) is bool(code)


@pytest.mark.parametrize(("size", "code"), [(9 * MIB, 0), (9 * MIB + 1, 1)])
def test_uninstall_takes_one_of_9_mib(box, size, code):
    place = Place(box, "claude")
    place.setup()
    (config,) = place.configs()
    config.write_text(padded(json.loads(config.read_bytes()), size))
    place.uninstall(code=code)


@pytest.mark.parametrize("agent", ["claude", "openclaw", "hermes"])
@pytest.mark.parametrize(("depth", "code"), [(200, 0), (201, 1)])
def test_a_config_may_be_nested_200_deep(box, agent, depth, code):
    place = Place(box, agent)
    lists = "[" * (depth - 1) + "]" * (depth - 1)
    text = f"deep: {lists}\n" if agent == "hermes" else f'{{"deep": {lists}}}'
    box.write(place.configs()[0], text)
    assert ("200 deep" in place.setup("--dry-run", code=code).said) is bool(code)


@pytest.mark.parametrize("over", [0, 1])
def test_a_payload_may_be_32_mib(box, over):
    sent = padded(payload("claude/UserPromptSubmit"), 32 * MIB + over).encode()
    assert ("Real time" in box.hook("claude", stdin=sent).out) is not bool(over)


@pytest.mark.parametrize("over", [0, 1])
def test_a_payload_may_have_500_000_commas_and_opening_brackets(box, over):
    sent = payload("claude/UserPromptSubmit", prompt="")
    sent["prompt"] = "," * (500_000 + over - len(re.findall(r"[,\[{]", json.dumps(sent))))
    assert ("Real time" in box.hook("claude", stdin=sent).out) is not bool(over)


@pytest.mark.parametrize(("age", "is_told"), [(DAY - 600, True), (DAY + 1, False)])
def test_doctor_tells_the_errors_of_the_last_day(box, age, is_told):
    Place(box, "claude").setup()
    row = {"v": 1, "at": clock.utc(time.time() - age), "agent": "claude", "error": "KeyError"}
    box.write(box.state / "errors.log", json.dumps(row) + "\n")
    # On Windows the sandbox has no shell to probe the hook with, which doctor calls a problem.
    assert ("KeyError" in box.timeaware("doctor", code=None if WINDOWS else 0).said) is is_told


@posix_only
@pytest.mark.parametrize(
    ("agent", "too_old", "oldest"),
    [("copilot", "1.0.50", "1.0.51"), ("hermes", "0.18.9", "0.19.0")],
)
def test_the_oldest_version_of_an_agent(box, agent, too_old, oldest):
    Place(box, agent).setup()
    for version, code in (too_old, 3), (oldest, 0):
        box.program(agent, f"echo {version}")
        assert ("is too old" in box.timeaware("doctor", agent, code=code).said) is bool(code)


@pytest.mark.parametrize(("version", "code"), [((3, 8, 20), 1), ((3, 9, 0), 0)])
def test_hooks_need_python_3_9(box, version, code):
    plugins = (REPOSITORY / ".claude-plugin/timeaware-hook").read_text()
    for probe in interpreter.PROBE, re.search(r"-c '(.*version_info.*)'", plugins)[1]:
        pretend = f"import sys; sys.version_info = {version}; "
        box.run([box.python, "-c", pretend + probe], code=code)


def test_windows_retries_a_busy_file_for_a_second(monkeypatch):
    waits = []

    def busy():
        raise PermissionError

    with monkeypatch.context() as patched, pytest.raises(PermissionError):
        patched.setattr(sys, "platform", "win32")
        patched.setattr(time, "sleep", waits.append)
        files.patiently(busy)
    assert sum(waits) == pytest.approx(1)


@posix_only
def test_the_times_in_the_pages_are_those_of_the_code():
    """Other tests show that each one is obeyed, with a value that suits a test."""
    from timeaware.health.live import attempt, processes  # Late, since Wine collects this file too.

    assert f"Each agent has {attempt.TIME_LIMIT} seconds" in page("when-no-notes-arrive")
    assert processes.LOOK_EVERY == 0.1 and "within a tenth of a second" in page(
        "when-no-notes-arrive"
    )
    assert hook.LONGEST_RUN == 1.8 and "| 2 s in all" in page("safety-and-stored-data")
    assert f"| {handler.LOCK_WAIT} s of waiting for another hook" in page("safety-and-stored-data")
    seconds = int(re.search(r"A plugin waits at most (\d+) s", page("safety-and-stored-data"))[1])
    assert f"\nconst TIMEOUT_MS = {seconds}000;" in resources.template("ask.js")
    assert f"\nTIMEOUT = {seconds}\n" in resources.template("hermes/events.py")
