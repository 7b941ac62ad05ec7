"""Finds the manifests and templates, and reads a template."""

import hashlib
import os
import re
from functools import cache
from pathlib import Path

from timeaware.runtime.base.errors import suggestion, usage_error

PACKAGE = Path(__file__).parent
# A wheel holds manifests and templates in the package; an editable install, in the checkout.
ROOT = PACKAGE if (PACKAGE / "platforms").is_dir() else PACKAGE.parents[1]
PLATFORMS = ROOT / "platforms"
TEMPLATES = ROOT / "templates"

SLOT = re.compile("@([A-Z_]+)@")
INCLUDE = re.compile(r'^(?:import \{.*\} from "\.\./(\S+)";|<!-- include (\S+) -->)\n', re.M)
FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.S)


def agent_ids() -> list[str]:
    return sorted(path.stem for path in PLATFORMS.glob("*.toml"))


def build() -> str:
    """Names the installed code by its content, which a version number does not."""
    digest = hashlib.sha256()
    # A wheel holds the templates inside the package, where they must not count twice.
    manager = files_in(PACKAGE, ".py", without=("runtime", "templates"))
    for files in manager, runtime_sources(), files_in(PLATFORMS, ".toml"), files_in(TEMPLATES, ""):
        for name, content in files.items():
            digest.update(name.encode() + b"\0" + content + b"\0")
    return digest.hexdigest()[:12]


@cache
def runtime_sources() -> dict[str, bytes]:
    return files_in(PACKAGE / "runtime", ".py")


def files_in(folder: Path, ending: str, without: tuple[str, ...] = ()) -> dict[str, bytes]:
    """Each file's content by its relative name, sorted. pathlib is too slow for `status`."""
    found, top = {}, os.path.join(folder, "")
    for parent, inner, names in os.walk(top):
        inner[:] = [name for name in inner if name not in ("__pycache__", *without)]
        for path in (os.path.join(parent, name) for name in names if name.endswith(ending)):
            with open(path, "rb", buffering=0) as file:
                found[path.removeprefix(top).replace(os.sep, "/")] = file.read()
    return dict(sorted(found.items()))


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
    """A template with its shared parts written in, so that each installed file stands alone."""
    return _with_parts(name, included=set())


def _with_parts(name: str, included: set[str]) -> str:
    """Expands a template's includes. A part that several others import is written in once."""

    def part(include: re.Match[str]) -> str:
        if (part_name := include[1] or include[2]) in included:
            return ""
        included.add(part_name)
        body = FRONT_MATTER.sub("", _with_parts(part_name, included))
        return re.sub(r"^export ", "", body, flags=re.M)

    return INCLUDE.sub(part, (TEMPLATES / name).read_text(encoding="utf-8"))
