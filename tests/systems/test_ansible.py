"""Real ansible-core runs the role against local hosts, each with a home of its own."""

import re

import pytest

from tests.support.sandbox import REPOSITORY
from tests.support.tools import tool

from .conftest import INDEX

pytestmark = pytest.mark.tools
POLICY = {
    "agents": ["claude", "codex"],
    "trust": True,
    "settings": {"gap": "1h", "agents": {"codex": {"midrun": True}}},
}


class Fleet:
    def __init__(self, box, hosts, **variables):
        self.box = box
        self.homes = {host: box.folder / f"{host} home" for host in hosts}
        inventory = {
            host: {
                "home": str(home),
                "ansible_connection": "local",
                "ansible_python_interpreter": box.python,
            }
            for host, home in self.homes.items()
        }
        box.write("inventory.json", {"all": {"hosts": inventory}})
        self.variables = {"timeaware_python": box.python, "timeaware_policy": POLICY, **variables}
        for home in self.homes.values():
            box.write(home / ".claude/settings.json", {"model": "x"})

    def play(self, *flags, environ=None, check_mode=False, **variables):
        """Each host's outcome."""
        play = {
            "hosts": "all",
            "gather_facts": False,
            "roles": ["timeaware"],
            "vars": self.variables | variables,
        }
        play |= {
            "environment": {"HOME": "{{ home }}"},
            **({"check_mode": True} if check_mode else {}),
        }
        command = [
            tool("ansible/bin/ansible-playbook"),
            "-i",
            self.box.home / "inventory.json",
            *flags,
        ]
        settings = {
            "ANSIBLE_ROLES_PATH": REPOSITORY / "templates/ansible",
            "ANSIBLE_PIPELINING": "1",
        }
        settings |= {"ANSIBLE_REMOTE_TEMP": self.box.folder / "tmp", **(environ or {})}
        ran = self.box.run(
            [*command, self.box.write("play.json", [play])],
            code=None,
            environ=settings,
            timeout=900,
        )
        print(ran.out, ran.err)
        recap = re.findall(
            r"^(\w+) +: ok=\d+ +changed=(\d+) +unreachable=0 +failed=(\d+)", ran.out, re.M
        )
        return {
            host: "failed" if int(failed) else "changed" if int(changed) else "same"
            for host, changed, failed in recap
        }

    def trees(self):
        return [self.box.tree(home) for home in self.homes.values()]


def test_a_fleet_from_a_folder_of_wheels(box, wheels):
    fleet = Fleet(box, ["ann", "bob", "cy"], timeaware_wheels=str(wheels))
    ann, bob, cy = fleet.homes.values()
    everyone = dict.fromkeys(fleet.homes, "changed")
    original = fleet.trees()
    assert fleet.play("--check") == everyone and fleet.trees() == original
    assert fleet.play() == everyone
    assert "trusted_hash" in (ann / ".codex/config.toml").read_text()
    assert '"midrun": "on"' in (ann / ".config/timeaware/config.json").read_text()
    assert fleet.play() == dict.fromkeys(fleet.homes, "same")

    wired = (bob / ".claude/settings.json").read_bytes()
    box.write(bob / ".claude/settings.json", {"model": "x"})
    box.write(cy / ".claude/settings.json", "{ broken")
    drifted, expected = fleet.trees(), {"ann": "same", "bob": "changed", "cy": "failed"}
    assert fleet.play(check_mode=True) == expected and fleet.trees() == drifted
    assert fleet.play() == expected
    assert (bob / ".claude/settings.json").read_bytes() == wired

    box.write(cy / ".claude/settings.json", wired)
    assert fleet.play(timeaware_state="absent", timeaware_purge=True) == everyone
    files = [
        [{path: found for path, found in tree.items() if found} for tree in trees]
        for trees in (fleet.trees(), original)
    ]
    assert files[0] == files[1]
    assert not [path for home in fleet.homes.values() for path in home.rglob("*timeaware*")]
    assert fleet.play(timeaware_state="absent") == dict.fromkeys(fleet.homes, "same")


def test_machine_wide_from_a_git_url(box, source):
    image = {
        "timeaware_scope": "system",
        "timeaware_root": str(box.root),
        "timeaware_folder": str(box.folder / "opt"),
    }
    fleet = Fleet(box, ["ann"], timeaware_git_url=source.as_uri(), **image)
    assert fleet.play(environ=INDEX) == {"ann": "changed"}
    assert (box.root / "etc/codex/hooks.json").exists()
    assert fleet.play() == {"ann": "same"}
    assert fleet.play(timeaware_state="absent", timeaware_purge=True) == {"ann": "changed"}
    assert list(box.root.iterdir()) == [] and not (box.folder / "opt").exists()
