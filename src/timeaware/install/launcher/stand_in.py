"""What Claude Code's plugin puts in the launcher's place, so that the skill's queries work."""

import os
import re
import shlex

from timeaware import resources

from ..change import Change, Role, read, towards
from ..machine import Target
from .hook_command import LAUNCHER

QUERIES = "plugin-queries"
LAUNCHER_LINE = re.compile(r"""^launcher=('[^']*'(?:"'"'[^']*')*|[^\s'"\\]+)$""", re.M)


def without_setup(target: Target) -> list[Change]:
    """The launcher's place goes back to a plugin that had it, unless that has gone too."""
    launcher, queries = target.install / LAUNCHER, target.install / QUERIES
    line = LAUNCHER_LINE.search((read(queries) or b"").decode(errors="replace"))
    if line and os.path.isfile(shlex.split(line[1])[0]):
        script = resources.template("plugin/stand-in.sh")
        return towards(launcher, script.encode(), Role.LAUNCHER, 0o755)
    return towards(launcher, None, Role.LAUNCHER) + towards(queries, None, Role.LAUNCHER)
