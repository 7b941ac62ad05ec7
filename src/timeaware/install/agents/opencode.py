"""With any plugin, OpenCode 1.19 and Kilo 7.7 wait at start for an npm install of their own."""

from pathlib import Path

from ..finding import Finding, Findings
from .wiring import Wiring


def finish(wiring: Wiring, folder: Path, findings: Findings) -> None:
    if wiring.with_hooks and not (folder / "node_modules").is_dir():
        name = wiring.manifest.name
        problem = f"On a closed network, any plugin makes {name} wait a minute or two at each start"
        fix = "There, set npm_config_offline=true, or fetch-retries=0 in its folder's .npmrc."
        findings.warnings.append(Finding(problem, fix))
