"""The process that calls the person with no watch open: when it starts, and when it ends."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

from tests.runtime.test_calling import eventually
from tests.support.sandbox import REPOSITORY, posix_only

pytestmark = posix_only


def callers(box):
    listed = psutil.process_iter(["cmdline"])
    ours = (each for each in listed if (each.info["cmdline"] or [""])[-1] == str(box.install))
    return [each for each in ours if "unseen" in " ".join(each.info["cmdline"])]


def stop_callers(box):
    for process in callers(box):
        with suppress(psutil.NoSuchProcess):
            process.kill()


@pytest.fixture(autouse=True)
def alerts(box):
    """Gives the messages that have arrived."""
    log = box.write(box.folder / "called", "")
    keep = box.program("keep", f"echo \"$1\" >> '{log}'")
    box.configure(alerts=True, alert_after="1s", alert_command=str(keep))
    yield lambda: log.read_text().splitlines()
    stop_callers(box)


def ask(box, session="s", **environ):
    """An approval, on the real clock. It returns only once the hook's pipes are closed."""
    for kind in "prompt", "wait":
        event = {"kind": kind, "session": session, "title": session, "human": kind == "prompt"}
        is_set_up = box.launcher.exists()
        command = [box.launcher, "shim", "pi"] if is_set_up else box.hook_command("shim", "pi")
        box.run(command, event, environ=environ, timeout=60)


def test_hooks_side_by_side_start_one_caller_that_shares_nothing_with_them(box, alerts):
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: ask(box, name), "abc"))
    (caller,) = callers(box)
    eventually(lambda: len(alerts()) == 3)
    assert sorted(line.partition(",")[0] for line in alerts()) == [
        f'pi "{name}": needs approval' for name in "abc"
    ]
    assert os.getsid(caller.pid) == caller.pid and caller.cwd() == str(box.home)
    if sys.platform == "linux":
        assert {os.readlink(f"/proc/{caller.pid}/fd/{n}") for n in range(3)} == {os.devnull}


def test_one_terminals_variables_are_not_every_sessions(box, alerts):
    own = {"ALERT_AFTER": "1h", "ALERT_COMMAND": "false", "STATE_DIR": box.folder / "elsewhere"}
    ask(box, "first", **{f"TIMEAWARE_{key}": value for key, value in own.items()})
    ask(box, "muted", TIMEAWARE_ALERTS="false")
    ask(box, "second")
    eventually(lambda: len(alerts()) == 2)
    assert sorted(line.split('"')[1] for line in alerts()) == ["first", "second"]
    assert len(callers(box)) == 1


def test_with_alerts_off_or_nowhere_to_go_no_process_outlives_a_hook(box):
    box.configure(alert_command="true")
    ask(box, TIMEAWARE_ALERTS="true")
    box.configure(alerts=True, alert_command="missing")
    ask(box)
    assert not callers(box) and not list(box.state.glob("alerts*"))


@pytest.mark.parametrize("change", ["alerts", "enabled", "upgrade", "uninstall"])
def test_the_caller_ends_and_a_later_hook_starts_it_again(box, alerts, change):
    box.timeaware("setup", "pi", "--yes")
    ask(box)
    eventually(alerts)
    if change == "upgrade":
        box.write(box.launcher, box.launcher.read_text() + "# as another release wrote it\n")
        box.timeaware("setup", "pi", "--yes")
    elif change == "uninstall":
        box.timeaware("uninstall", "--yes", "--purge")
    else:
        box.timeaware("config", change, "false")
    eventually(lambda: not callers(box))
    if change == "uninstall":
        assert not box.state.exists()
        return
    box.timeaware("config", "alerts" if change == "upgrade" else change, "true")
    ask(box, "later")
    eventually(lambda: len(alerts()) == 2)


def test_the_caller_ends_when_nothing_has_been_pending_for_long(box):
    def tell(kind):
        box.hook("shim", "pi", stdin={"kind": kind, "session": "s"}, at=time.time())

    box.configure(alerts=True, alert_command="missing")  # So no hook starts a caller of its own.
    tell("prompt")
    code = "from timeaware.runtime.alerts import unseen; unseen.LONGEST_IDLE = 4; "
    code = f"import sys; sys.path.append(sys.argv[1]); {code} unseen.main(sys.argv[2])"
    with subprocess.Popen([sys.executable, "-c", code, REPOSITORY / "src", box.install]) as caller:
        with pytest.raises(subprocess.TimeoutExpired):
            caller.wait(6)  # A session is at work.
        tell("turn_end")
        assert caller.wait(60) == 0
    assert not list(box.state.glob("alerts*"))
