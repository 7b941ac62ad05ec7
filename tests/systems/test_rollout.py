"""A rollout's whole life on a machine with several users, by each way that the docs give.

The commands are taken from the page, and a real agent's turn shows what a user then gets.
"""

import json
import re
import shutil
import sys
import tarfile
import zipfile

import pytest

from tests.e2e.agents import Agent
from tests.e2e.conftest import clock, model  # noqa: F401
from tests.e2e.conversation import notes
from tests.install.places import install_of_release
from tests.support.host import FOR_PACKAGES, PRIVATE, Host
from tests.support.sandbox import REPOSITORY
from tests.support.tools import tool
from timeaware import __version__

from .ansible import Fleet
from .conftest import INDEX

pytestmark = pytest.mark.tools
LOOSE = (
    'agents = ["claude", "codex", "pi"]\nscope = "system"\nsettings.timezone = "Asia/Kathmandu"\n'
)
DROP_IN = "etc/claude-code/managed-settings.d/50-timeaware.json"
INSTALL = "usr/local/share/timeaware"
STATUS = "timeaware status --policy /opt/timeaware/policy.toml --json"
NOTE = "timeaware/runtime/core/facts/baseline.py"
HOOK = "timeaware/runtime/hook.py"


def samples(heading):
    text = (REPOSITORY / "docs/teams-and-fleets.md").read_text(encoding="utf-8")
    section = text.partition(f"# {heading}\n")[2].partition("\n## ")[0]
    return re.findall(r"^```\w+\n(.*?)^```", section, re.M | re.S)


TIGHT = samples("Policies")[0].replace('"codex", ', "")


@pytest.fixture
def claude(box, model):  # noqa: F811
    return Agent("claude", box, model)


@pytest.fixture
def host(box, claude):
    return Host(box, ["ann", "bob", "cy"], PRIVATE + FOR_PACKAGES)


@pytest.fixture
def told(host, claude):
    def first_note(user, *variables):
        claude.prefix = [*host.as_user(user), *variables]
        return " ".join(notes(claude.turn(claude.shell("true"))[0]))

    return first_note


def deliver(wheels, folder, file="", old="", new=""):
    """The wheels, ours perhaps rebuilt with one change and the same version."""
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(wheels, folder)
    (ours,) = wheels.glob("timeaware-*.whl")
    with zipfile.ZipFile(ours) as built, zipfile.ZipFile(folder / ours.name, "w") as rebuilt:
        assert not file or old.encode() in built.read(file)
        for entry in built.infolist():
            content = built.read(entry)
            is_changed = entry.filename == file
            rebuilt.writestr(
                entry, content.replace(old.encode(), new.encode()) if is_changed else content
            )


def test_the_dockerfile(box, host, told, source):
    (dockerfile,) = samples("Containers")
    for line in dockerfile.replace("\\\n", "").splitlines():
        instruction, _, rest = line.partition(" ")
        script = {"COPY": f"cp -a {rest}", "RUN": rest}[instruction]
        host.run(script, cwd=source.parent, environ=INDEX)
    assert "Wired by the system" in host.user_runs("ann", "timeaware status claude").said
    assert "Real time" in told("ann")


def test_device_management_from_rollout_to_removal(box, host, told, wheels):
    check_in, remove = samples("Device management")
    delivered = host.root / "opt/timeaware"
    delivered.mkdir(0o700)

    # Roll out.
    deliver(wheels, delivered / "wheels")
    box.write(delivered / "policy.toml", LOOSE)
    assert host.run(check_in).agent("pi")["next_step"].endswith("timeaware setup pi")
    assert not host.run(check_in).json["changed"]
    first_build = host.user_runs("ann", STATUS).json["build"]
    host.user_runs("bob", "timeaware setup pi --yes && timeaware status claude pi")
    host.user_runs("bob", "timeaware config ledger true && timeaware config timezone Asia/Tokyo")
    assert "+05:45" in told("ann") and len(host.ledgers("ann")) == 1

    # Tighten the policy.
    box.write(delivered / "policy.toml", TIGHT)
    host.run(STATUS, code=3)
    host.run(check_in)
    assert not (host.root / "etc/codex").exists()
    assert "locked" in host.user_runs("bob", "timeaware config ledger true", code=1).err
    assert (
        "needs root"
        in host.user_runs("bob", "timeaware config --scope system ledger on", code=1).err
    )
    assert "+09:00" in told("bob", "TIMEAWARE_LEDGER=true") and not host.ledgers("bob")
    box.write(
        host.root / "home/cy/work/.timeaware.json", {"timezone": "Asia/Tokyo", "enabled": False}
    )
    assert "Real time" in (note := told("cy")) and "+09:00" not in note

    # Drift, and repair.
    host.run("timeaware config --scope system ledger true")
    (host.root / DROP_IN).unlink()
    drift = host.run(STATUS, code=3).json["drift"]
    assert [item["name"] for item in drift] == ["claude", "ledger"] and told("ann") == ""
    host.run(check_in)
    assert host.run(STATUS).json["drift"] == []

    host.run(f"chmod 600 /{INSTALL}/timeaware-hook /{INSTALL}/config.json /{DROP_IN}")
    host.run(STATUS, code=3)
    assert "cannot read" in host.run("timeaware doctor claude --scope system", code=3).said
    host.run(check_in)
    assert "Real time" in told("ann")

    # Fail an upgrade, make one, and roll it back.
    deliver(wheels, delivered / "wheels", HOOK, "import sys", "import no_such_module")
    host.run(check_in, code=1)
    assert host.run(STATUS).json["build"] == first_build and "Real time" in told("ann")
    deliver(wheels, delivered / "wheels", NOTE, "Real time", "True time")
    host.run(check_in)
    assert host.run(STATUS).json["build"] != first_build and "True time" in told("ann")
    deliver(wheels, delivered / "wheels")
    host.run(check_in)
    assert host.run(STATUS).json["build"] == first_build and "Real time" in told("ann")
    assert len(list(delivered.glob("build-*"))) == 1

    # Remove.
    assert "ledgers and settings stay" in host.run(remove).said
    assert told("ann") == "" and host.remains() == [] and host.ledgers("ann")


def test_the_role_from_rollout_to_removal(box, host, told, wheels):
    folder = box.folder / "wheels"
    # The scope is the policy's alone.
    fleet = Fleet(box, ["one"], host.run, timeaware_wheels=str(folder))
    fleet.variables["timeaware_python"] = "/usr/bin/python3"
    fleet.variables |= {"timeaware_policy": {}, "timeaware_policy_file": str(box.write("p", TIGHT))}
    deliver(wheels, folder)
    assert fleet.play() == {"one": "changed"} and "timeaware setup pi" in fleet.said
    assert "locked" in host.user_runs("ann", "timeaware config ledger true", code=1).err

    deliver(wheels, folder, HOOK, "import sys", "import no_such_module")
    assert fleet.play() == {"one": "failed"} and "Real time" in told("ann")
    assert fleet.play(timeaware_state="checked") == {"one": "same"}
    host.run("timeaware config --scope system gap 1h")
    assert fleet.play(timeaware_state="checked") == {"one": "failed"} and "It is 1h" in fleet.said
    deliver(wheels, folder, NOTE, "Real time", "True time")
    assert fleet.play() == {"one": "changed"} and "True time" in told("bob")
    assert len(list(host.root.glob("opt/timeaware/build-*"))) == 1

    gone = {"timeaware_state": "absent", "timeaware_purge": True}
    assert fleet.play(**gone, timeaware_folder="/opt/lost") == {"one": "failed"}
    assert fleet.play(**gone) == {"one": "changed"}
    assert host.remains() == []


def pack(box, policy, python=None):
    """On another machine, which has the package. The archive lands in the working folder."""
    box.program("timeaware", f'exec "{sys.executable}" -m timeaware "$@"')
    python = python or tool("python3.9/bin/python3.9")
    box.write(box.project / "policy.toml", f'python = "{python}"\n{policy}')
    shutil.copytree(REPOSITORY / "templates", box.project / "templates", dirs_exist_ok=True)
    box.run(["sh", "-c", samples("Hosts with no pip")[0]])


def test_an_archive_on_a_host_with_only_python_3_9(box, host, told):
    _, unpack, tools = samples("Hosts with no pip")
    check, remove = tools.splitlines()
    pack(box, LOOSE)
    theirs = box.write(host.root / "etc/codex/hooks.json", {"hooks": {}})
    assert "this host's own" in host.run(unpack, code=1).err and host.remains() == []
    theirs.unlink()
    host.run(unpack)
    assert "+05:45" in told("ann") and list(host.root.glob(f"{INSTALL}/**/all.cpython-39-*.pyc"))
    assert host.run(unpack).out == ""

    pack(box, TIGHT, python="/no/such/python")
    assert "does not run" in host.run(unpack, code=1).err
    host.run(check)
    pack(box, TIGHT)
    host.run(unpack)
    assert not theirs.parent.exists()
    assert "Real time" in told("bob", "TIMEAWARE_LEDGER=true") and not host.ledgers("bob")
    status = ["status", "--policy", "policy.toml", "--root", host.root]
    assert "No drift" in box.timeaware(*status).out

    box.write(host.root / DROP_IN, "{}")
    assert host.run(check, code=3).out == f"differs: /{DROP_IN}\n"
    assert "archive.sh remove" in host.run(f"/{INSTALL}/timeaware-hook uninstall", code=1).err
    host.run(remove)
    assert host.remains() == [] and not (host.root / "etc/claude-code").exists()


@pytest.fixture(params=["GNU", "libarchive"])
def tar(request, box, host):
    """Both where the archive is packed and on the host."""
    if request.param == "libarchive":
        for folder in box.bin, host.root / "usr/local/bin":
            (folder / "tar").symlink_to(tool("libarchive/bin/bsdtar"))


def test_an_archive_that_did_not_arrive_fails(box, host, tar):
    unpack = samples("Hosts with no pip")[1]
    assert host.run(unpack, code=None).code
    for content in "", "<html>Please sign in</html>":
        box.write(box.project / "timeaware.tar.gz", content)
        assert host.run(unpack, code=None).code and host.remains() == []


def test_the_archives_check_passes_only_while_a_user_gets_notes(box, host, told, tar):
    _, unpack, tools = samples("Hosts with no pip")
    check = tools.splitlines()[0]
    python = host.root / "usr/local/bin/python3.9"
    python.symlink_to(tool("python3.9/bin/python3.9"))
    pack(box, TIGHT, python="/usr/local/bin/python3.9")
    with tarfile.open(box.project / "timeaware.tar.gz") as archive:
        assert {(member.uid, member.gid) for member in archive} == {(0, 0)}
    host.run(unpack)
    assert host.run(check).out.endswith(": claude\n") and "Real time" in told("ann")

    for closed in INSTALL, f"{INSTALL}/timeaware-hook", f"{INSTALL}/config.json", DROP_IN:
        host.run(f"chmod go-rwx /{closed}")
        assert f"cannot read: /{closed}\n" in host.run(check, code=3).out
        host.run(unpack)
        host.run(check)
    assert "Real time" in told("bob")

    launcher = host.root / INSTALL / "timeaware-hook"
    ours = launcher.read_text()
    launcher.write_text(ours.replace(f"timeaware {__version__}", "timeaware 0.10.0"))
    assert "archive.sh remove" in host.run(unpack, code=1).err and "0.10.0" in launcher.read_text()
    launcher.write_text(ours)

    old = install_of_release(box, host.root / "home/cy", "8501308")
    assert "ignore locks: /home/cy/" in host.run(check, code=3).out
    shutil.rmtree(old)
    python.unlink()
    assert "does not run on: /usr/local/bin/python3.9" in host.run(check, code=3).out


def test_the_role_with_an_archive(box, host):
    pack(box, LOOSE)
    archive = {"timeaware_archive": str(box.project / "timeaware.tar.gz")}
    fleet = Fleet(box, ["one"], host.run, **archive)
    assert fleet.play(timeaware_state="checked") == {"one": "failed"}
    assert [fleet.play()["one"] for _ in range(2)] == ["changed", "same"]
    edited = box.write(host.root / "etc/codex/hooks.json", {"hooks": {}})
    assert fleet.play(timeaware_state="absent") == {"one": "changed"}
    assert host.remains() == [] and json.loads(edited.read_text()) == {"hooks": {}}


def test_one_state_folder_from_an_earlier_setup_leaves_nobody_without_notes(
    box, claude, told, host
):
    pack(box, LOOSE)
    host.run("umask 022 && tar -xzf timeaware.tar.gz -C / && mkdir -m 1777 /var/lib/ledgers")
    box.write(host.root / INSTALL / "config.json", {"state_dir": "/var/lib/ledgers"})
    assert "Real time" in told("ann") and "Real time" in told("bob")
    assert list(host.root.glob("var/lib/ledgers/sessions/*.jsonl")) and host.ledgers("bob")
