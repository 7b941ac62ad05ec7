"""A system install in a private mount namespace, used by an unprivileged user with no setup."""

import os
import shutil
import sys

import pytest

from .conversation import notes

pytestmark = pytest.mark.tools
USER = 4242
REPLACED = ("etc", "usr/local/share", "var/lib", "home")
ENTER = f"""set -e
for folder in {" ".join(REPLACED)}; do mount --bind "$0/$folder" "/$folder"; done
exec "$@"
"""


@pytest.mark.parametrize("name", ["claude", "codex", "opencode", "gemini", "copilot"])
def test_a_system_install_delivers_with_no_step_by_the_user(box, start, name):
    agent = start(name)
    for folder in REPLACED[1:]:
        (box.root / folder).mkdir(parents=True)
    box.run(["cp", "-a", "/etc", box.root])
    with (box.root / "etc/passwd").open("a") as passwd:
        passwd.write(f"pat:x:{USER}:{USER}::/home/pat:/bin/sh\n")
    home = shutil.copytree(box.home, box.root / "home/pat")
    for folder in "work", "tmp":
        (home / folder).mkdir()
    box.run(["chown", "-R", f"{USER}:{USER}", home])
    namespace = ["unshare", "--mount", "--propagation", "private", "sh", "-c", ENTER, box.root]

    def as_root(*arguments):
        command = [
            *namespace,
            sys.executable,
            "-m",
            "timeaware",
            *arguments,
            "--scope",
            "system",
            "--yes",
        ]
        box.run(command, preexec_fn=lambda: os.umask(0o077))

    path = agent.environ["PATH"].partition(":")[0] + ":/usr/bin:/bin"
    environ = [
        "env",
        "-C",
        "/home/pat/work",
        "--unset=HOME",  # As a service may start it. The account's entry names the home.
        "PWD=/home/pat/work",
        "TMPDIR=/home/pat/tmp",
        f"PATH={path}",
    ]
    agent.prefix = [
        *namespace,
        "setpriv",
        f"--reuid={USER}",
        f"--regid={USER}",
        "--clear-groups",
        *environ,
    ]
    as_root("setup", name, "--set", "timezone=Asia/Kathmandu")

    (note,) = notes(agent.turn(agent.shell("true"))[0])
    assert "+05:45. Real time" in note
    (ledger,) = home.glob(".local/state/timeaware/sessions/*.jsonl")
    assert ledger.stat().st_uid == USER
    assert (box.root / "usr/local/share/timeaware/timeaware-hook").stat().st_uid == 0

    as_root("uninstall", "--purge")
    assert notes(agent.turn()[0]) == []
    assert not list(box.root.glob("[euv]*/**/*timeaware*"))
