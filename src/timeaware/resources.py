"""Finds the manifests and templates, and reads a template."""

import re
from functools import cache
from pathlib import Path

from timeaware.runtime.base.errors import suggestion, usage_error

PACKAGE = Path(__file__).parent
# A wheel holds them inside the package; an editable install leaves them in the checkout.
ROOT = PACKAGE if (PACKAGE / "platforms").is_dir() else PACKAGE.parents[1]
PLATFORMS = ROOT / "platforms"
TEMPLATES = ROOT / "templates"

SLOT = re.compile("@([A-Z_]+)@")
INCLUDE = re.compile(r'^(?:import \{.*\} from "\.\./(\S+)";|<!-- include (\S+) -->)\n', re.M)


def agent_ids() -> list[str]:
    return sorted(path.stem for path in PLATFORMS.glob("*.toml"))


def known_agent(typed: str) -> str:
    known = agent_ids()
    if (name := typed.strip().lower()) not in known:
        fix = f"{suggestion(name, known)}The agents are {', '.join(known)}."
        raise usage_error(f"there is no agent {typed!r}", fix)
    return name


def filled(name: str, values: dict[str, str]) -> str:
    """A template with a value in each `@NAME@`. A slot with no value is a KeyError."""
    return SLOT.sub(lambda slot: values[slot[1]], template(name))


@cache
def template(name: str) -> str:
    """With shared parts written in, so that each installed file stands alone."""

    def part(include: re.Match[str]) -> str:
        return re.sub(r"^export ", "", template(include[1] or include[2]), flags=re.M)

    return INCLUDE.sub(part, (TEMPLATES / name).read_text(encoding="utf-8"))
