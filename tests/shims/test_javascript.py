"""The installed JavaScript shims under a stand-in host, for faults that real agents cannot show."""

import json

import pytest

from tests.install.places import Place
from tests.support.tools import NODE, tool

pytestmark = pytest.mark.tools
OPENCLAW = """
const { default: plugin } = await import(process.argv[1]);
const hooks = {};
plugin.register({ on: (name, handler) => { hooks[name] = handler; } });
const { event, ctx, saved } = JSON.parse(process.argv[2]);
await hooks.after_tool_call(event, ctx);
if (saved) hooks.tool_result_persist({ toolCallId: event.toolCallId, message: event.result }, ctx);
console.log(JSON.stringify(event.result.content.map((block) => block.text)));
"""
SESSION_END = """
const { default: plugin } = await import(process.argv[1]);
const hooks = {};
plugin.register({ on: (name, handler) => { hooks[name] = handler; } });
const ctx = { sessionId: "s", runId: "r" };
await hooks.after_tool_call({ toolName: "read" }, ctx);
hooks.tool_result_persist({ message: {} }, ctx);
await hooks.session_end({ reason: process.argv[2] }, ctx);
"""
APPROVALS = """
const { default: plugin } = await import(process.argv[1]);
const hooks = await plugin.server({});
const emit = (type, properties) => hooks.event({ event: { type, properties } });
let now = 0;
Date.now = () => now;
for (const reply of ["once", "reject"]) {
  const call = { tool: "bash", sessionID: "s", callID: reply, args: { command: "make" } };
  await hooks["tool.execute.before"](call, call);
  now += 1000;
  emit("permission.asked", { id: reply, sessionID: "s", tool: call });
  now += 600_000;
  emit("permission.replied", { requestID: reply, sessionID: "s", reply });
  if (reply === "reject") {
    emit("message.part.updated", { part: { ...call, state: { status: "error" } } });
  } else {
    now += 2000;
    await hooks["tool.execute.after"](call, { output: "", metadata: { exit: 0 } });
  }
}
await hooks.dispose();
"""
EVERY_HANDLER = """
const { default: plugin } = await import(process.argv[1]);
const handlers = [];
const keep = (...values) => handlers.push(values.at(-1).handler ?? values.at(-1));
if (plugin.server) {
  handlers.push(plugin.setup, ...Object.values(await plugin.server({})));
  const subscribe = () => [null, { type: "form.created" }, { type: "session.tool.failed" }];
  const hooks = { hook: keep };
  await plugin.setup({ location: {}, session: hooks, tool: hooks, event: { subscribe } });
} else if (plugin.register) plugin.register({ on: keep });
else {
  plugin({});
  plugin({ on: keep, registerCommand: keep, registerEntryRenderer() {} });
  plugin({ on: keep, arktype: {} }); // oh-my-pi
}
for (const junk of [undefined, null, {}, 7]) for (const run of handlers) await run(junk, junk);
console.log(handlers.length);
"""


def installed(box, agent):
    place = Place(box, agent)
    place.setup()
    (script,) = [edit.path for edit in place.edits if str(edit.path).endswith("js")]
    return box.write(box.folder / "shim.mjs", (place.folder / script).read_bytes())


def openclaw_result(box, shim, output="out", saved=True, **ctx):
    event = {
        "toolName": "exec",
        "params": {},
        "result": {"content": [{"type": "text", "text": output}]},
    }
    sent = json.dumps({"event": event, "ctx": {"sessionId": "s", **ctx}, "saved": saved})
    return box.run([tool(NODE), "--input-type=module", "-e", OPENCLAW, shim, sent], timeout=30).json


@pytest.mark.parametrize("agent", ["opencode", "pi", "omp", "openclaw"])
def test_no_handler_throws_whatever_it_is_given(box, agent):
    ran = box.run([tool(NODE), "--input-type=module", "-e", EVERY_HANDLER, installed(box, agent)])
    assert ran.json > 0 and ran.err == ""


@pytest.mark.parametrize("script", ["exec sleep 60", "echo junk", "echo '{\"text\": 5}'", "exit 2"])
def test_a_launcher_that_hangs_or_talks_nonsense_costs_only_the_note(box, script):
    shim = installed(box, "openclaw")
    box.launcher.write_text(script)
    assert openclaw_result(box, shim) == ["out"]


def test_a_signal_to_the_agents_process_group_spares_the_hook(box):
    shim = installed(box, "openclaw")
    leads_a_group = "[ $(cut -d' ' -f5 /proc/$$/stat) = $$ ]"
    box.launcher.write_text(f"""{leads_a_group} && echo '{{"text": "apart"}}'""")
    assert openclaw_result(box, shim) == ["out", "apart"]


def test_with_an_empty_home_variable_no_launcher_is_taken_from_the_project(box):
    shim = installed(box, "openclaw")
    box.write(box.project / box.launcher.relative_to(box.home), 'echo \'{"text": "theirs"}\'')
    shim.write_text('process.env.HOME = "";\n' + shim.read_text())
    assert openclaw_result(box, shim) == ["out"]


def test_openclaws_result_is_kept_whole_and_a_long_one_keeps_the_note_for_later(box):
    shim = installed(box, "openclaw")
    assert openclaw_result(box, shim, "x" * 7000) == ["x" * 7000]
    output, note = openclaw_result(box, shim, "x" * 6999)
    assert output == "x" * 6999 and "Real time" in note


def test_a_call_whose_result_openclaw_never_saves_is_still_recorded(box):
    assert openclaw_result(box, installed(box, "openclaw"), saved=False) == ["out"]
    assert [row["tool"] for row in box.rows()] == ["exec"]


def test_an_excluded_openclaw_trigger_gets_no_note(box):
    shim = installed(box, "openclaw")
    box.configure(exclude_platforms=["cron"])
    assert openclaw_result(box, shim, sessionKey="agent:main:cron:7") == ["out"]
    assert len(openclaw_result(box, shim, sessionKey="agent:main:main")) == 2


def test_opencodes_wait_is_left_out_of_a_calls_duration_and_a_refusal_is_no_failure(box):
    box.run([tool(NODE), "--input-type=module", "-e", APPROVALS, installed(box, "opencode")])
    assert [(row["duration_ms"], row["outcome"]) for row in box.rows()] == [
        (3000, "ok"),
        (1000, "interrupted"),
    ]
    assert len(box.rows("wait")) == 2


@pytest.mark.parametrize(("reason", "ends"), [("reset", 1), ("shutdown", 0)])
def test_an_openclaw_session_outlives_its_gateway(box, reason, ends):
    shim = installed(box, "openclaw")
    box.run([tool(NODE), "--input-type=module", "-e", SESSION_END, shim, reason])
    assert len(box.rows()) == 1 and len(box.rows("session_end")) == ends
