"""Holds the docs to the code."""

import json
import re

import pytest

from tests.install.places import AGENTS
from tests.support.sandbox import REPOSITORY
from timeaware import cli
from timeaware.install.agents import manifest
from timeaware.runtime.settings import keys

PAGES = [
    REPOSITORY / "README.md",
    REPOSITORY / "CONTRIBUTING.md",
    REPOSITORY / "CHANGELOG.md",
    *sorted(REPOSITORY.glob("docs/*.md")),
]
(COMMANDS,) = (action.choices for action in cli.build_parser()._actions if action.choices)


def page(name):
    return (REPOSITORY / name).read_text(encoding="utf-8")


def test_every_setting_and_preset_is_documented_with_its_default():
    presets, settings = page("docs/settings.md").split("## Keys")
    assert re.findall(r"^\| `(\S+)` \|", presets, re.M) == list(keys.PRESETS)
    defaults = {name: keys.stored(key.default) for name, key in keys.KEYS.items()}
    as_text = {
        name: value if isinstance(value, str) else json.dumps(value)
        for name, value in defaults.items()
    }
    assert dict(re.findall(r"^\| `(\w+)` \| `(\S+)` \|", settings, re.M)) == as_text


def test_every_command_and_flag_is_documented():
    lines = re.findall(r"^timeaware (\w+) *(.*)", page("docs/commands.md"), re.M)
    assert {name: set(re.findall(r"--[a-z-]+", flags)) for name, flags in lines} == {
        name: set(parser._option_string_actions) - {"-h", "--help"}
        for name, parser in COMMANDS.items()
    }


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples_that_parse(box, command):
    examples = re.findall(
        r"timeaware (\w+(?: [^\s|>)]+)*)",
        box.timeaware(command, "--help").out.partition("examples:")[2],
    )
    assert any(example.startswith(command) for example in examples)
    for example in examples:
        cli.command_line.parse(cli.build_parser(), example.split())


@pytest.mark.parametrize("agent", AGENTS)
def test_the_tested_version_is_the_one_that_ci_installs(agent):
    about = manifest.load(agent)
    listed = page("docs/agents-and-systems.md")
    assert re.search(rf"^\| {about.name} \|.*{about.tested}", listed, re.M)
    pinned = page(".ci/package.json") + page(".ci/tools")
    assert all(version in pinned for version in about.tested.split(" and "))


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page(path)):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        assert not anchor or re.search(
            rf"^#+ {anchor.replace('-', '.')}$", page(linked), re.M | re.I
        )
