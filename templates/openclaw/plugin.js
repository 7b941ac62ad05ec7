// Written by timeaware setup, checksum 000000000000.
// A call is kept from after_tool_call until tool_result_persist, where its note is added in place.
// As of OpenClaw 2026.9.6, only such a note is seen at once and sent again unchanged. Middleware
// makes OpenClaw cut the end off long results, and a returned message shows only a turn later.
import { ask, askAndWait, endOf, guarded, Recent, textOf } from "../ask.js";

// From 8,000 characters the hook may be given a copy, and a note on that would come a turn late.
const LONGEST_RESULT = 7000;
// A result is saved late beside a slow parallel call, and never under the Codex runtime.
const PATIENCE_MS = 1000;
// A poll that took this long came back as its job ended.
const SHORTEST_WAIT_MS = 2000;
// A Gateway's sessions go on after it is restarted.
const PROCESS = process.argv.includes("--local") ? process.pid : undefined;
const GOES_ON = ["shutdown", "restart"];

const runs = new Recent();
const unsaved = new Map();

/** What started a run. Tool hooks are not told, but the session's key names most triggers.
 * @param {string} key */
const triggerOf = (key = "") => key.match(/:(cron|heartbeat|subagent)(:|$)/)?.[1] ?? "user";

/** @param {any} event @param {any} ctx */
const keyOf = (event, ctx) => `${ctx.sessionKey} ${event.toolCallId}`;

/** How a command or another tool ended.
 * @param {any} result @param {string} [error] */
function endingOf(result, error) {
  const { status, sessionId, timedOut, exitReason, exitCode, aggregated } = result?.details ?? {};
  if (status === "running") return { cut_short: "running", job: sessionId };
  if (status === "approval-pending") return {}; // The command may run later, unseen by us.
  if (timedOut) return { cut_short: "timed-out" };
  if (exitReason === "manual-cancel" || error === "Tool execution was aborted") {
    return { cut_short: "interrupted" };
  }
  const output = endOf(aggregated || textOf(result?.content) || error);
  return { success: !error && status !== "failed", exit_code: exitCode, output };
}

/** @param {any} event */
function callOf({ toolName, params, result, error, durationMs }) {
  // A poll's result is about its job.
  const isPoll = toolName === "process" && result?.details?.sessionId;
  return {
    tool: toolName,
    args: params,
    // The event's own figure may hold a wait for approval.
    duration_ms: result?.details?.durationMs ?? durationMs,
    includes_wait: !isPoll && result?.details?.durationMs === undefined,
    ...(isPoll ? { success: true } : endingOf(result, error)),
  };
}

/** The end of a job, if this call shows one.
 * @param {any} event */
function jobEndIn({ toolName, params, result, durationMs }) {
  if (toolName !== "process") return undefined;
  const { status, exitReason } = result?.details ?? {};
  const job = params.sessionId;
  if (exitReason) {
    const end_is_reported = params.action === "poll" && durationMs >= SHORTEST_WAIT_MS;
    return { job, end_is_reported, ...endingOf(result) };
  }
  const isKilled = params.action === "kill" && status === "completed";
  return isKilled ? { job, end_is_reported: true, cut_short: "interrupted" } : undefined;
}

/** @param {any} api @param {any} ctx */
function aboutSession(api, ctx) {
  return {
    session: ctx.sessionId ?? ctx.sessionKey,
    folder: api.runtime?.agent?.resolveAgentWorkspaceDir?.(api.config, ctx.agentId),
    platform: triggerOf(ctx.sessionKey),
    zone: api.config?.agents?.defaults?.userTimezone,
    process: PROCESS,
    headless: triggerOf(ctx.sessionKey) !== "user",
    ends_turns: false,
  };
}

/** Records a call, and before it the prompt of a run that is new. Returns the note.
 * @param {any} api @param {any} event @param {any} ctx @param {boolean} canSpeak */
function report(api, event, ctx, canSpeak) {
  const common = aboutSession(api, ctx);
  const { session, platform } = common;
  const call = callOf(event);
  if (ctx.runId && runs.get(session) !== ctx.runId) {
    runs.set(session, ctx.runId);
    const ago = (call.duration_ms ?? 0) / 1000;
    const prompt = { kind: "prompt", id: ctx.runId, human: platform === "user", ago };
    askAndWait("openclaw", { ...common, ...prompt });
  }
  const job = jobEndIn(event);
  if (job) askAndWait("openclaw", { ...common, kind: "job_end", call: job });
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

/** Adds the note to a result. Not `guarded`, since OpenClaw warns of a promise from this hook.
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

/** @param {any} api @param {any} event @param {any} ctx */
async function endSession(api, event, ctx) {
  if (GOES_ON.includes(event.reason) || !runs.delete(ctx.sessionId)) return;
  await ask("openclaw", { ...aboutSession(api, ctx), kind: "session_end" });
}

export default {
  id: "timeaware",
  /** @param {any} api */
  register(api) {
    const afterCall = guarded((event, ctx) => keep(api, event, ctx));
    api.on("after_tool_call", afterCall);
    api.on("tool_result_persist", addNote);
    const afterSession = guarded((event, ctx) => endSession(api, event, ctx));
    api.on("session_end", afterSession);
  },
};
