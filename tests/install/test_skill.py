import re

import yaml

from tests.support.sandbox import payload, posix_only
from timeaware import resources

from .places import AGENTS, Place


def test_every_agent_gets_the_same_small_skill(box):
    box.timeaware("setup", *AGENTS, "--yes", "--skill-only")
    files = [
        path
        for path in box.home.rglob("*")
        if path.is_file() and not path.is_relative_to(box.records)
    ]
    assert [path.name for path in files] == ["SKILL.md"] * len(AGENTS)
    (content,) = {path.read_bytes() for path in files}
    about = yaml.safe_load(content.split(b"---")[1])
    assert len(content) < 3000 and about["name"] == "timeaware" and len(about["description"]) < 160


def test_skill_only_is_a_choice_that_setup_keeps(box):
    place = Place(box, "codex")
    place.setup()
    place.setup("--skill-only")
    assert [path.name for path in place.folder.iterdir()] == [
        "skills"
    ] and not box.launcher.exists()
    assert not place.setup("--json").json["changed"]
    place.setup("--no-skill-only")
    assert len(place.entries()) == 7


@posix_only
def test_every_command_in_the_skill_runs_as_written(box):
    Place(box, "claude").setup()
    box.git("init")
    box.git("commit", "--allow-empty", "-m", "one")
    failure = payload(
        "claude/PostToolUseFailure", tool_input={"command": "pytest"}, cwd=str(box.project)
    )
    box.run(["sh", box.launcher, "claude"], {**failure, "duration_ms": 5000})
    skill = (box.home / ".claude/skills/timeaware/SKILL.md").read_text()
    commands = "".join(re.findall(r"```sh\n(.*?)```", skill, re.S)).splitlines()
    assert len(commands) == 6
    for command in commands:
        out = box.run(["sh", "-c", command]).out
        assert "pytest" in out if "timeaware-hook" in command else out


def test_cursors_rule_is_the_skill_under_a_heading_of_its_own():
    _, heading, body = resources.template("cursor/rule.mdc").split("---\n", 2)
    assert yaml.safe_load(heading)["alwaysApply"]
    assert body == resources.template("skill/SKILL.md").split("---\n", 2)[2]
