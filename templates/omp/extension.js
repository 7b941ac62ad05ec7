// Written by timeaware setup, checksum 000000000000.
// Maps oh-my-pi's events to timeaware's. oh-my-pi itself saves notes with the conversation.
import { ask, endOf, guarded, latestReply, queue, Recent, tellIfSlow, textOf } from "../ask.js";

const ABILITIES = { ends_waits: true, tells_running: true };
const START_SENT = 1000;

/** @typedef {(name: string, handler: (event: any, ctx: any) => any) => void} On */
/** @typedef {(ctx: any, event: object) => Promise<string>} Tell */

/** The session and subagent. A subagent's file lies in a folder named for the main session.
 * @param {any} ctx */
function whose({ sessionManager }) {
  const own = sessionManager.getSessionId();
  const main = /\d{3}Z_([\w-]+)[\\/]/.exec(sessionManager.getSessionFile() ?? "")?.[1];
  return main ? { session: main, subagent: own } : { session: own, subagent: "" };
}

/** Sends events in order, since oh-my-pi does not wait for every handler.
 * @returns {Tell} */
function messenger() {
  const inOrder = queue();
  return (ctx, event) => {
    const about = { ...whose(ctx), folder: ctx.cwd, process: process.pid, ...ABILITIES };
    const id = ctx.sessionManager.getLeafId();
    const whole = { name: "oh-my-pi", id, headless: !ctx.hasUI, ...about, ...event };
    return inOrder(async () => (await ask("omp", whole)).text);
  };
}

/** The seconds left of `--max-time`. The limit runs from soon after the process starts. */
function timeLimit() {
  const words = process.argv.flatMap((word) => word.split(/(?<=^--max-time)=/));
  const at = words.lastIndexOf("--max-time");
  const given = at < 0 ? null : /^(\d+(?:\.\d+)?)([smh]?)$/.exec(words[at + 1] ?? "");
  if (!given) return undefined;
  const unit = { h: 3600, m: 60 }[given[2]] ?? 1;
  return Math.max(0, Number(given[1]) * unit - process.uptime());
}

/** @param {On} on @param {Tell} tell */
function reportSessions(on, tell) {
  let current = "";
  for (const name of ["session_start", "session_switch", "session_branch"]) {
    on(name, async (_, ctx) => {
      const { session, subagent } = whose(ctx);
      if (subagent || session === current) return;
      if (current) tell(ctx, { kind: "session_end", session: current, id: "" });
      current = session;
      const known = { last_activity: latestReply(ctx)?.at, time_limit: timeLimit() };
      await tell(ctx, { kind: "start", id: "", ...known });
    });
  }
  on("session_shutdown", async (_, ctx) => {
    if (current) await tell(ctx, { kind: "session_end" });
  });
  on("session_tree", async (_, ctx) => {
    await tell(ctx, { kind: "rewind", id: "", last_activity: latestReply(ctx)?.at });
  });
  on("session_compact", async (_, ctx) => {
    await tell(ctx, { kind: "compaction" });
  });
}

/** @param {On} on @param {Tell} tell */
function reportTurns(on, tell) {
  let wasTyped = true; // A prompt on the command line is no `input`.
  let isWorking = false;
  let isTurnOpen = false; // A turn stays open over a retry or a compaction.
  on("input", ({ source }) => {
    wasTyped = source !== "extension";
  });
  on("before_agent_start", async (_, ctx) => {
    // Only a terminal has `input`, and only a person's prompt fires this in mid-turn.
    const human = wasTyped || isWorking || ctx.mode !== "tui";
    wasTyped = false;
    isTurnOpen = true;
    const text = await tell(ctx, { kind: "prompt", human, joins_turn: isWorking, can_speak: true });
    if (text) return { message: { customType: "timeaware", content: text, display: false } };
  });
  on("agent_start", async (_, ctx) => {
    const wasWoken = !isTurnOpen; // by a job's end, with no prompt
    isWorking = isTurnOpen = true;
    if (wasWoken) await tell(ctx, { kind: "prompt" });
  });
  on("agent_end", async ({ messages, willContinue }, ctx) => {
    isWorking = false;
    const reason = messages.findLast((/** @type {any} */ m) => m.role === "assistant")?.stopReason;
    // `willContinue` is also set while a job runs, which may be a server that never ends.
    const awaitsJob = reason === "stop" && ctx.getAsyncJobSnapshot()?.running.length;
    if (willContinue && !awaitsJob) return;
    isTurnOpen = false;
    const ending = reason === "aborted" ? "interrupted" : reason;
    await tell(ctx, { kind: "turn_end", ending });
  });
}

/** A text's start and end, since oh-my-pi may say how a command ended at either.
 * @param {string} [text] */
function bothEnds(text = "") {
  return text.slice(0, START_SENT) + endOf(text.slice(START_SENT));
}

/** The result as it is, less what may be large. @param {any} result */
function slim({ content, details, isError }) {
  const { async, exitCode, timedOut, wallTimeMs } = details ?? {};
  const text = bothEnds(textOf(content));
  return { isError, text, details: { async, exitCode, timedOut, wallTimeMs } };
}

/** @param {On} on @param {Tell} tell */
function reportCalls(on, tell) {
  const running = new Recent();
  on("tool_execution_start", ({ toolCallId, toolName, args }, ctx) => {
    const over = tellIfSlow((event) => tell(ctx, event), toolCallId, { tool: toolName, args });
    running.set(toolCallId, { toolName, started: Date.now(), over });
  });
  on("tool_execution_end", ({ toolCallId }, ctx) => {
    // A call is still listed here only if it had no result, as when it was refused.
    if (running.get(toolCallId)?.over()) tell(ctx, { kind: "running", id: toolCallId });
  });
  on("tool_approval_requested", async ({ toolCallId }, ctx) => {
    if (ctx.hasUI) await tell(ctx, { kind: "wait", id: toolCallId });
  });
  on("tool_approval_resolved", async ({ toolCallId }, ctx) => {
    if (ctx.hasUI) await tell(ctx, { kind: "wait_end", id: toolCallId });
    if (running.has(toolCallId)) running.get(toolCallId).started = Date.now();
  });
  on("tool_result", async (result, ctx) => {
    const { toolCallId, toolName, input, content, details } = result;
    // A call that another tool makes has no start, and its result is that tool's data.
    const begun = running.get(toolCallId);
    const isModels = begun?.toolName === toolName && running.delete(toolCallId);
    if (isModels) begun.over();
    const duration_ms = details?.wallTimeMs ?? (isModels ? Date.now() - begun.started : null);
    const call = { tool: toolName, args: input, duration_ms, result: slim(result) };
    if (toolName === "hub") await reportJobs(tell, ctx, details?.jobs ?? []);
    const text = await tell(ctx, { kind: "call", id: toolCallId, call, can_speak: isModels });
    if (text) return { content: [...content, { type: "text", text }] };
  });
  on("message_end", async ({ message }, ctx) => {
    if (message.customType !== "async-result") return;
    const { jobs } = message.details;
    // Several jobs share one text.
    const resultText = jobs.length === 1 ? textOf(message.content) : "";
    const recent = /** @type {any[]} */ (ctx.getAsyncJobSnapshot()?.recent ?? []);
    /** @param {any} job */
    const ended = ({ jobId: id, type, durationMs }) => ({
      id,
      type,
      durationMs,
      resultText,
      status: recent.find((job) => job.id === id)?.status,
    });
    await reportJobs(tell, ctx, jobs.map(ended));
  });
}

/** @param {Tell} tell @param {any} ctx @param {any[]} jobs As the `hub` tool lists them. */
async function reportJobs(tell, ctx, jobs) {
  for (const { id, type, status, durationMs, resultText, errorText } of jobs) {
    if (status === "running") continue;
    const result = { type, status, text: bothEnds(errorText ?? resultText) };
    await tell(ctx, { kind: "job_end", id, call: { job: id, duration_ms: durationMs, result } });
  }
}

/** @param {any} omp */
export default function timeaware(omp) {
  if (!omp.arktype) return; // This is Pi, in a folder that the two share.
  /** @type {On} */
  const on = (name, handler) => omp.on(name, guarded(handler));
  const tell = messenger();
  for (const report of [reportSessions, reportTurns, reportCalls]) report(on, tell);
}
