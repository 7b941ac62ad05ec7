"""The docs' allow rule, and the skill's queries, in Claude Code's default mode."""

import json
import re

import pytest

from tests.support.sandbox import REPOSITORY

from .conversation import last_text

pytestmark = pytest.mark.tools


def test_the_rule_lets_the_queries_run_and_nothing_else(box, start):
    agent = start("claude")
    agent.recipe = agent.recipe._replace(arguments="--permission-mode default -p")
    agent.set_up()
    skill = (box.home / ".claude/skills/timeaware/SKILL.md").read_text()
    queries = re.findall(r"^sh .*timeaware-hook .*", skill, re.M)

    def refused(*commands):
        requests = agent.turn(*map(agent.shell, commands))[1:]
        return ["requires approval" in last_text(request) for request in requests]

    assert refused(*queries) == [True] * 3
    page = (REPOSITORY / "docs/what-the-model-is-told.md").read_text()
    rule = re.search(r"```json\n(.*?)```", page, re.S)[1]
    box.write(box.project / ".claude/settings.local.json", json.loads(rule))
    change = queries[0].replace("durations", "config enabled false")
    forget = f"{queries[0]} --forget-all"
    assert refused(*queries, change, forget) == [False, False, False, True, True]
