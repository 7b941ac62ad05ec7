"""The installed Hermes plugin under a stand-in gateway, calling the real launcher."""

import json
import re
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from importlib.util import module_from_spec, spec_from_file_location
from unittest import mock

import pytest

from tests.install.places import Place
from tests.support.sandbox import posix_only


class Gateway:
    def __init__(self):
        self.handlers = {}

    def register_hook(self, name, handler, **_):
        self.handlers[name] = handler

    register_middleware = register_command = register_hook

    def prompt(self, session="s", message="hello", history=({"role": "user"},), platform="cli"):
        fields = {
            "user_message": message,
            "conversation_history": list(history),
            "platform": platform,
        }
        return (self.handlers["pre_llm_call"](session_id=session, **fields) or {}).get(
            "context", ""
        )

    def manage(self, result, **args):
        """The tool for jobs, by its name after 0.19."""
        fields = {"tool_name": "process_manage", "args": args, "tool_call_id": "m"}
        self.handlers["tool_execution"](lambda: json.dumps(result), session_id="s", **fields)

    def tool(self, session="s", result='{"output": "no", "exit_code": 1}', call_id="c", **args):
        fields = {"tool_name": "terminal", "args": {"command": "make", **args}}
        run = result if callable(result) else lambda: result
        return self.handlers["tool_execution"](
            next_call=run, session_id=session, tool_call_id=call_id, **fields
        )


@pytest.fixture
def gateway(box):
    place = Place(box, "hermes")
    place.setup()
    spec = spec_from_file_location("plugin", place.folder / "plugins/timeaware/__init__.py")
    host, plugin = Gateway(), module_from_spec(spec)
    with mock.patch.dict(sys.modules, plugin=plugin):
        spec.loader.exec_module(plugin)
    plugin.register(host)
    host.plugin = plugin
    return host


def test_two_sessions_at_once_each_get_their_own_notes(box, gateway):
    def talk(session):
        return gateway.prompt(session), gateway.tool(session), gateway.tool(session, call_id="d")

    with ThreadPoolExecutor() as threads:
        for baseline, first, second in threads.map(talk, ["ann", "bob"]):
            assert "Real time" in baseline and "timeaware" not in first
            assert (
                json.loads(second)["exit_code"] == 1
                and "(2 times)" in json.loads(second)["timeaware"]
            )
    assert sorted(row["session"] for row in box.rows()) == ["ann", "ann", "bob", "bob"]


def test_a_note_waits_past_an_image_and_a_result_that_is_no_object(gateway):
    assert gateway.prompt(message=[{"type": "image_url"}]) == ""
    assert gateway.tool(result="plain text") == "plain text"
    assert "Real time" in gateway.tool(call_id="d")


def test_an_excluded_platform_is_left_alone_on_prompts_and_tools(box, gateway):
    box.configure(preset="balanced", exclude_platforms=["cron"])
    assert gateway.prompt(platform="cron") == "" and "timeaware" not in gateway.tool()
    assert box.rows() == []


def test_background_review_is_ignored_and_a_notification_is_no_person(box, gateway):
    review = threading.Thread(target=gateway.prompt, name="bg-review")
    review.start(), review.join()
    gateway.prompt(message="[ASYNC DELEGATION done]")
    gateway.prompt("t", message="[Continuing toward your standing goal]\nGoal: tidy up")
    assert [row["human"] for row in box.rows("prompt")] == [False, False]


def test_a_subagent_belongs_to_its_parents_session(box, gateway):
    gateway.prompt()
    gateway.handlers["subagent_start"](parent_session_id="s", child_session_id="child")
    stamp = gateway.prompt("child", platform="subagent")
    assert re.fullmatch(r"\[timeaware\] \d\d:\d\d", stamp)
    assert [(row["session"], row["subagent"]) for row in box.rows("prompt")] == [
        ("s", None),
        ("s", "child"),
    ]


def test_a_history_that_shrank_to_a_summary_is_a_compaction(gateway):
    gateway.prompt(history=[{"role": "user"}] * 30)
    summary = {"role": "assistant", "content": "[CONTEXT COMPACTION] ...", "timestamp": 1}
    assert "Summary covers" in gateway.prompt(history=[summary, {}, {}])
    assert "Summary covers" not in gateway.prompt(message="undone", history=[summary])


def test_the_command_shows_settings_changes_nothing_and_shows_no_note(box, gateway):
    gateway.prompt()
    before = box.tree()
    shown = gateway.handlers["timeaware"]("preset gaps")
    assert "balanced" in shown and "[timeaware]" not in shown
    assert box.tree() == before


@posix_only
def test_a_launcher_that_hangs_costs_only_the_note(box, gateway):
    box.launcher.write_text("exec sleep 600")
    assert gateway.tool(result='{"a": 1}') == '{"a": 1}'


def test_a_result_keeps_its_own_spelling_beside_the_note(gateway):
    members = '{"price":1.10,"big":1e400,"name":"caf\\u00e9 }"'
    assert gateway.tool(result=members + "}\n").startswith(members + ', "timeaware": "[timeaware] ')


@pytest.mark.parametrize(("choice", "outcome"), [("once", "ok"), ("deny", "interrupted")])
def test_a_wait_for_approval_is_not_the_calls_time(box, gateway, choice, outcome):
    clock = gateway.plugin.calls.time = mock.Mock()
    clock.time.return_value = 1000

    def run():
        for surface, seconds in ("smart", 2), ("gateway", 600):
            gateway.handlers["pre_approval_request"](surface=surface)
            clock.time.return_value += seconds
            gateway.handlers["post_approval_response"](surface=surface, choice=choice)
        return '{"exit_code": 0}'

    gateway.tool(result=run)
    assert [(row["duration_ms"], row["outcome"]) for row in box.rows()] == [(2000, outcome)]
    assert len(box.rows("wait")) == 1


def test_a_commands_own_124_is_a_failure(box, gateway):
    gateway.tool(result='{"output": "", "exit_code": 124}')
    assert box.rows()[0]["outcome"] == "failed"


def test_a_notification_ends_its_job_with_no_duration(box, gateway):
    gateway.tool(result='{"session_id": "proc_1", "exit_code": 0}', background=True)
    told = "[IMPORTANT: Background process proc_1 exited (exit code 2).\nCommand: make\nOutput:\n]"
    gateway.prompt(message=told)
    (end,) = box.rows("call_end")
    assert (end["outcome"], end["exit_code"], end["duration_ms"]) == ("failed", 2, None)


@pytest.mark.parametrize(("recovers", "endings"), [(True, []), (False, ["error"])])
def test_a_failed_request_ends_the_turn_unless_a_fallback_takes_over(
    box, gateway, recovers, endings
):
    gateway.plugin.RECOVERY_SECONDS = 600
    gateway.prompt()
    failure = {"retryable": False, "retry_count": 0, "max_retries": 3, "reason": "auth"}
    gateway.handlers["api_request_error"](session_id="s", **failure)
    if recovers:
        gateway.handlers["pre_api_request"](session_id="s")
    gateway.prompt(message="again")
    assert [row["ending"] for row in box.rows("turn_end")] == endings


def test_a_gateways_restart_ends_no_session(box, gateway):
    gateway.prompt(platform="telegram")
    gateway.handlers["on_session_finalize"](session_id="s", platform="gateway", reason="shutdown")
    assert box.rows("session_end") == []
    gateway.handlers["on_session_finalize"](session_id="s", reason="session_expired")
    assert len(box.rows("session_end")) == 1


# The shapes from here on are those of Hermes after 0.19, as its source gives them.
STARTED = {"output": "Background process started", "exit_code": 0, "error": None, "pid": 7}
YIELDED = {"status": "yielded_to_background", "exit_code": None, "notify_on_complete": True}
EXITED = {"status": "exited", "exit_code": 4, "completion_reason": "exited", "output": "no"}


def start_job(gateway, job, result=STARTED):
    gateway.tool(result=json.dumps(result | {"session_id": job}), call_id=job)


def ends(box):
    return [(row["tool_use_id"], row["outcome"], row["exit_code"]) for row in box.rows("call_end")]


def notice(job, how, code):
    return f"[IMPORTANT: Background process {job} {how} (exit code {code}).\nOutput:\nsome]"


@pytest.mark.parametrize(
    "result",
    [STARTED | {"promoted_from_foreground": "."}, STARTED | {"auto_backgrounded": "."}, YIELDED],
)
def test_a_command_that_hermes_moves_to_the_background_runs_until_its_real_end(
    box, gateway, result
):
    start_job(gateway, "proc_1", result)
    assert [row["outcome"] for row in box.rows()] == ["running"]
    gateway.prompt(message=notice("proc_1", "exited", 4))
    assert ends(box) == [("proc_1", "failed", 4)]


@pytest.mark.parametrize("named", ["proc_4dae56", "proc_4dae", "4dae"])
def test_a_wait_for_a_job_that_fails_is_itself_no_failure(box, gateway, named):
    start_job(gateway, "proc_4dae56")
    start_job(gateway, "proc_77b0c2")
    gateway.manage(EXITED, action="wait", session_id=named)
    assert ends(box) == [("proc_4dae56", "failed", 4)]
    assert (box.rows()[-1]["tool"], box.rows()[-1]["outcome"]) == ("process_manage", "ok")


def test_a_long_wait_for_a_job_is_not_called_slow(gateway):
    clock = gateway.plugin.calls.time = mock.Mock()
    gateway.prompt()

    def ten_minutes():
        clock.time.return_value += 600
        return '{"status": "timeout"}'

    for tool, is_told in ("process_manage", False), ("browser", True):
        clock.time.return_value = 1000
        fields = {"tool_name": tool, "args": {}, "tool_call_id": tool, "session_id": "s"}
        assert ("10m" in gateway.handlers["tool_execution"](ten_minutes, **fields)) == is_told


@pytest.mark.parametrize(
    "parts",
    [
        [
            "[IMPORTANT: 3 background processes completed. One batch.]",
            notice("proc_1", "completed normally", 0),
            notice("proc_2", "terminated by Hermes", "-15, SIGTERM"),
            notice("proc_3", "exited", None),
        ],
        [
            "[IMPORTANT: 3 background processes completed for this session.\nOne batch.",
            "- proc_1: exit_code=0, reason=exited\nsome",
            "- proc_2: exit_code=-15, reason=killed",
            "- proc_3: exit_code=None, reason=exited\nThe end.]",
        ],
    ],
    ids=["terminal", "gateway"],
)
def test_one_prompt_ends_several_jobs(box, gateway, parts):
    for job in "proc_1", "proc_2", "proc_3":
        start_job(gateway, job)
    gateway.prompt(message="\n\n".join(parts))
    assert [outcome for _, outcome, _ in ends(box)] == ["ok", "interrupted", "unknown"]
    assert not box.rows("prompt")[0]["human"]


@pytest.mark.parametrize(
    ("opening", "human"),
    [
        ("[Background process proc_1 heartbeat #2 — still running after 4m", False),
        ("[Heartbeat — recurring instruction, fires every 30m]", False),
        ("[/loop wakeup #4, every 5m]", False),
        ("[IMPORTANT: Watch patterns disabled for process proc_1", False),
        ('[IMPORTANT: The user has invoked the "review" skill', True),
        ("What does this mean?", True),
    ],
)
def test_a_timer_is_no_person_and_a_quoted_end_ends_no_job(box, gateway, opening, human):
    start_job(gateway, "proc_1")
    gateway.prompt(message=f"{opening}\n\n{notice('proc_1', 'exited', 4)}")
    assert box.rows("prompt")[0]["human"] == human and not ends(box)
