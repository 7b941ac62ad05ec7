"""With any plugin, OpenCode 1.19 waits at start for an npm install of its own."""

from pathlib import Path

from ..finding import Finding, Findings
from .wiring import Wiring


def finish(wiring: Wiring, folder: Path, findings: Findings) -> None:
    if wiring.with_hooks and not (folder / "node_modules").is_dir():
        problem = (
            "On a closed network, any plugin makes OpenCode wait about two minutes at each start"
        )
        fix = "There, set npm_config_offline=true, or fetch-retries=0 in its folder's .npmrc."
        findings.warnings.append(Finding(problem, fix))
