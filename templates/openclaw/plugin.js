// Written by timeaware setup, checksum 000000000000.
// A call is kept from after_tool_call until tool_result_persist, where its note is added in place.
// As of OpenClaw 2026.9.6, that alone is seen at once, sent again unchanged, and harmless: with any
// middleware it cuts the end off long results, and a returned message shows only on the next turn.
import { askAndWait, guarded, Recent, textOf } from "../ask.js";

// From 8,000 characters the hook may be given a copy, and a note on that would come a turn late.
const LONGEST_RESULT = 7000;
// A result is saved late beside a slow parallel call, and never under the Codex runtime.
const PATIENCE_MS = 1000;

const runs = new Recent();
const unsaved = new Map();

/** These hooks are not told the trigger, but the session's key names most.
 * @param {string} key */
const triggerOf = (key = "") => key.match(/:(cron|heartbeat|subagent)(:|$)/)?.[1] ?? "user";

/** @param {any} event @param {any} ctx */
const keyOf = (event, ctx) => `${ctx.sessionKey} ${event.toolCallId}`;

/** @param {any} event */
function callOf({ toolName, params, result, error, durationMs }) {
  const exit_code = result?.details?.exitCode;
  const failed = Boolean(error || exit_code);
  return {
    tool: toolName,
    args: params,
    // The event's own figure may hold a wait for approval.
    duration_ms: result?.details?.durationMs ?? durationMs,
    includes_wait: result?.details?.durationMs === undefined,
    success: !failed,
    exit_code,
    error: failed ? textOf(result?.content) || error : "",
  };
}

/** Records a call, and before it the prompt of a run that is new. Returns the note.
 * @param {any} api @param {any} event @param {any} ctx @param {boolean} canSpeak */
function report(api, event, ctx, canSpeak) {
  const session = ctx.sessionId ?? ctx.sessionKey;
  const platform = triggerOf(ctx.sessionKey);
  const zone = api.config?.agents?.defaults?.userTimezone;
  const folder = api.runtime?.agent?.resolveAgentWorkspaceDir?.(api.config, ctx.agentId);
  const common = { session, folder, platform, zone, ends_turns: false };
  const call = callOf(event);
  if (ctx.runId && runs.get(session) !== ctx.runId) {
    runs.set(session, ctx.runId);
    const ago = (call.duration_ms ?? 0) / 1000;
    const prompt = { kind: "prompt", id: ctx.runId, human: platform === "user", ago };
    askAndWait("openclaw", { ...common, ...prompt });
  }
  const ended = { kind: "call", id: event.toolCallId, can_speak: canSpeak, call };
  return askAndWait("openclaw", { ...common, ...ended }).text;
}

/** @param {any} api @param {any} event @param {any} ctx */
function keep(api, event, ctx) {
  const key = keyOf(event, ctx);
  /** @param {boolean} canSpeak */
  const finish = (canSpeak) => {
    clearTimeout(timer);
    unsaved.delete(key);
    return report(api, event, ctx, canSpeak);
  };
  const finishQuietly = guarded(() => finish(false));
  const timer = setTimeout(finishQuietly, PATIENCE_MS);
  unsaved.set(key, finish);
}

/** Not `guarded`, since OpenClaw warns of a promise from this hook.
 * @param {any} event @param {any} ctx */
function addNote(event, ctx) {
  try {
    const { content } = event.message;
    const hasRoom = Array.isArray(content) && textOf(content).length < LONGEST_RESULT;
    const text = unsaved.get(keyOf(event, ctx))?.(hasRoom);
    if (text) content.push({ type: "text", text });
  } catch {
    // The result goes on as it is.
  }
}

export default {
  id: "timeaware",
  /** @param {any} api */
  register(api) {
    const afterCall = guarded((event, ctx) => keep(api, event, ctx));
    api.on("after_tool_call", afterCall);
    api.on("tool_result_persist", addNote);
  },
};
