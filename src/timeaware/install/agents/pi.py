"""Pi's settings can shut an extension out, by its path (`-`) or by a pattern (`!`)."""

import json
from fnmatch import fnmatch
from pathlib import Path

from ..change import read
from ..finding import Finding, Findings
from .wiring import Wiring


def finish(wiring: Wiring, folder: Path, findings: Findings) -> None:
    if not wiring.with_hooks:
        return
    path = folder / "settings.json"
    try:
        rules = [str(rule) for rule in json.loads(read(path) or b"{}")["extensions"]]
    except (ValueError, LookupError, TypeError):
        return  # Pi, too, runs on without settings that it cannot read.
    names = (
        "extensions/timeaware.js",
        "timeaware.js",
        (folder / "extensions/timeaware.js").as_posix(),
    )
    signs = {
        rule[0]
        for rule in filter(None, rules)
        for name in names
        if fnmatch(name, rule[1:].removeprefix("./"))
    }
    if "-" in signs or ("!" in signs and "+" not in signs):
        problem = f"{path}: its extensions list shuts timeaware out"
        findings.obstacles.append(
            Finding(problem, "Remove that item, or switch it on with `pi config`.")
        )
