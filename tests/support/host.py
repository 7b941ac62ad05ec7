"""A machine of its own in a private mount namespace, with unprivileged users."""

import os
import shutil

from .tools import NODE, tool

PRIVATE = ("etc", "usr/local/share", "var/lib", "home")
# These may hold the Python that runs the tests, so they are replaced only to install a package.
FOR_PACKAGES = ("opt", "usr/local/bin", "usr/local/src")
PATH = "/usr/local/bin:/usr/bin:/bin"
FIRST_USER = 4242


class Host:
    """Its own folders lie in `box.root`. Each home starts as a copy of the sandbox's."""

    def __init__(self, box, users, private=PRIVATE):
        self.box, self.root = box, box.root
        self.users = {name: uid for uid, name in enumerate(users, FIRST_USER)}
        box.run(["cp", "-a", "/etc", box.root])
        for folder in private:
            (box.root / folder).mkdir(parents=True, exist_ok=True)
        mounts = "".join(f'mount --bind "$0/{folder}" /{folder}\n' for folder in private)
        enter = ["sh", "-ec", f'{mounts}exec "$@"', box.root]
        self.namespace = ["unshare", "--mount", "--propagation", "private", *enter]
        for name, uid in self.users.items():
            self._add_user(name, uid)

    def run(self, command, *, environ=None, **options):
        """As root, with the strictest umask in use. A string is a shell script."""
        command = ["sh", "-ec", command] if isinstance(command, str) else command
        return self.box.run(
            [*self.namespace, *command],
            environ={"PATH": PATH, **(environ or {})},
            preexec_fn=lambda: os.umask(0o077),
            **options,
        )

    def as_user(self, name):
        """What to put before a command."""
        uid, home = self.users[name], f"/home/{name}"
        return [
            *self.namespace,
            *("setpriv", f"--reuid={uid}", f"--regid={uid}", "--clear-groups"),
            *("env", "-C", f"{home}/work", f"PWD={home}/work", f"HOME={home}"),
            *(f"TMPDIR={home}/tmp", f"PATH={tool(NODE).parent}:{PATH}"),
        ]

    def user_runs(self, name, script, **options):
        return self.box.run([*self.as_user(name), "sh", "-ec", script], **options)

    def ledgers(self, name):
        return list(self.root.glob(f"home/{name}/.local/state/timeaware/sessions/*.jsonl"))

    def remains(self):
        """What bears our name, outside the users' homes."""
        return list(self.root.glob("[!h]*/**/*timeaware*"))

    def _add_user(self, name, uid):
        with (self.root / "etc/passwd").open("a") as passwd:
            passwd.write(f"{name}:x:{uid}:{uid}::/home/{name}:/bin/sh\n")
        home = shutil.copytree(self.box.home, self.root / "home" / name)
        for folder in "work", "tmp":
            (home / folder).mkdir()
        self.box.run(["chown", "-R", f"{uid}:{uid}", home])
