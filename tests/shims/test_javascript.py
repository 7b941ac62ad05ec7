"""The installed JavaScript shims under a stand-in host, for faults that real agents cannot show."""

import json

import pytest

from tests.install.places import Place
from tests.support.tools import NODE, tool

pytestmark = pytest.mark.tools
OPENCLAW = """
const { default: plugin } = await import(process.argv[1]);
let middleware;
plugin.register({ registerAgentToolResultMiddleware: (handler) => { middleware = handler; } });
const { event, ctx } = JSON.parse(process.argv[2]);
console.log(JSON.stringify((await middleware(event, ctx)) ?? null));
"""
EVERY_HANDLER = """
const { default: plugin } = await import(process.argv[1]);
const handlers = [];
const keep = (...values) => handlers.push(values.at(-1).handler ?? values.at(-1));
if (plugin.server) handlers.push(...Object.values(await plugin.server({})));
else if (plugin.register) plugin.register({ registerAgentToolResultMiddleware: (h) => keep(h) });
else { plugin({}); plugin({ on: keep, registerCommand: keep, registerEntryRenderer() {} }); }
for (const junk of [undefined, null, {}, 7]) for (const run of handlers) await run(junk, junk);
console.log(handlers.length);
"""


def installed(box, agent):
    place = Place(box, agent)
    place.setup()
    (script,) = [edit.path for edit in place.edits if str(edit.path).endswith("js")]
    return box.write(box.folder / "shim.mjs", (place.folder / script).read_bytes())


def middleware(box, shim, output="out", **ctx):
    event = {
        "toolName": "exec",
        "args": {},
        "result": {"content": [{"type": "text", "text": output}]},
    }
    sent = json.dumps({"event": event, "ctx": {"sessionId": "s", **ctx}})
    return box.run([tool(NODE), "--input-type=module", "-e", OPENCLAW, shim, sent], timeout=30).json


@pytest.mark.parametrize("agent", ["opencode", "pi", "openclaw"])
def test_no_handler_throws_whatever_it_is_given(box, agent):
    ran = box.run([tool(NODE), "--input-type=module", "-e", EVERY_HANDLER, installed(box, agent)])
    assert ran.json > 0 and ran.err == ""


@pytest.mark.parametrize("script", ["exec sleep 60", "echo junk", "echo '{\"text\": 5}'", "exit 2"])
def test_a_launcher_that_hangs_or_talks_nonsense_costs_only_the_note(box, script):
    shim = installed(box, "openclaw")
    box.launcher.write_text(script)
    assert middleware(box, shim) is None


def test_openclaws_result_is_kept_whole_and_a_full_one_keeps_the_note_for_later(box):
    shim = installed(box, "openclaw")
    assert middleware(box, shim, "x" * 99_990) is None
    output, note = middleware(box, shim)["result"]["content"]
    assert output["text"] == "out" and "Real time" in note["text"]


def test_an_excluded_openclaw_trigger_gets_no_note(box):
    shim = installed(box, "openclaw")
    box.configure(exclude_platforms=["cron"])
    assert middleware(box, shim, sessionKey="agent:main:cron:7") is None
    assert middleware(box, shim, sessionKey="agent:main:main")
