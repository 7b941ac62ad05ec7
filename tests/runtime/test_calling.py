"""A hook starts the unseen caller on every system and on the oldest Python."""

import json
import sys
import time

from .claude_session import begun

KEEP = "import sys; open(sys.argv[1], 'a').write(sys.stdin.read())"


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def test_a_turn_that_died_calls_with_no_watch_open(box):
    log, script = box.write("called", ""), box.write("keep.py", KEEP)
    box.configure(alerts=True, alert_command=f'"{sys.executable}" "{script}" "{log}"')
    try:
        begun(box, now=round(time.time()) - 70).send("StopFailure", 1)
        alert = json.loads(eventually(log.read_text))
    finally:
        box.configure(alerts=False)
    assert alert["message"].startswith("claude in project: stopped by an error, ")
    assert (alert["alert"], alert["session"]["session"]) == ("error", "s")
    eventually(lambda: not (box.state / "alerts.json.caller").exists())
