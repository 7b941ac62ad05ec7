"""Real ansible-core runs the role against local hosts, each with a home of its own."""

import re

from tests.support.sandbox import REPOSITORY
from tests.support.tools import tool

POLICY = {
    "agents": ["claude", "codex"],
    "trust": True,
    "settings": {"gap": "1h", "agents": {"codex": {"midrun": True}}},
}


class Fleet:
    def __init__(self, box, hosts, run=None, **variables):
        self.box, self.run = box, run or box.run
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
        ran = self.run(
            [*command, self.box.write("play.json", [play])],
            code=None,
            environ=settings,
            timeout=900,
        )
        print(ran.out, ran.err)
        self.said = ran.said
        recap = re.findall(
            r"^(\w+) +: ok=\d+ +changed=(\d+) +unreachable=0 +failed=(\d+)", ran.out, re.M
        )
        return {
            host: "failed" if int(failed) else "changed" if int(changed) else "same"
            for host, changed, failed in recap
        }

    def trees(self):
        return [self.box.tree(home) for home in self.homes.values()]
