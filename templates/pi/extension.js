// Written by timeaware setup, checksum 000000000000.
// Maps Pi's events to timeaware's. A note is saved as a field of its message and only turned into
// text on the way out, so retries, forks and resumed sessions send the same bytes.
import { ask, guarded, Recent, textOf } from "../ask.js";

const MENU = {
  interval: ["5m", "10m", "30m", "1h", "every message"],
  gap: ["15m", "30m", "2h", "off"],
  timezone: ["local", "UTC"],
};

/** @param {any} ctx @returns {any[]} */
const branch = (ctx) => ctx.sessionManager.getBranch();

/** @param {any[]} entries */
const messageTimes = (entries) =>
  entries.filter((entry) => entry.type === "message").map((e) => Date.parse(e.timestamp) / 1000);

/** @param {any} ctx @param {object} event */
function tell(ctx, event) {
  // A fork has a new id, so only the branch knows how long ago it was last used.
  const replies = branch(ctx).filter((entry) => entry.message?.role === "assistant");
  const known = { folder: ctx.cwd, last_activity: messageTimes(replies).at(-1) };
  return ask("pi", { session: ctx.sessionManager.getSessionId(), ...known, ...event });
}

/** @param {any} pi */
function reportEvents(pi) {
  const calls = new Recent();
  const notTyped = new Recent();
  /** @type {string[]} */
  const markers = [];
  /** @param {string} name @param {(event: any, ctx: any) => any} handler */
  const on = (name, handler) => pi.on(name, guarded(handler));

  /** @param {any} result A tool result, or the event that ends a nested call. */
  function callEvent({ toolCallId, toolName, isError, durationMs, content }) {
    const outcome = { success: !isError, error: isError ? textOf(content) : "" };
    const call = { tool: toolName, duration_ms: durationMs, ...outcome, ...calls.get(toolCallId) };
    calls.delete(toolCallId);
    return { kind: "call", id: toolCallId, call };
  }

  on("input", ({ text, source }) => {
    if (source === "extension") notTyped.set(text, true);
  });
  on("tool_execution_start", ({ toolCallId, args }) => {
    calls.set(toolCallId, { args });
  });
  on("tool_execution_end", async (event, ctx) => {
    const exit_code = event.result?.structuredContent?.exit_code;
    calls.set(event.toolCallId, { ...calls.get(event.toolCallId), exit_code });
    if (event.parentToolCallId) await tell(ctx, callEvent({ ...event, ...event.result }));
  });
  on("message_end", async ({ message }, ctx) => {
    if (!["user", "toolResult"].includes(message.role) || message.timeaware) return;
    const human = !notTyped.delete(textOf(message.content));
    // Two queued prompts can share a millisecond.
    const prompt = { kind: "prompt", id: `${message.timestamp}-${branch(ctx).length}`, human };
    const event = message.role === "user" ? prompt : callEvent(message);
    const { text, visible } = await tell(ctx, { ...event, can_speak: true });
    if (!text) return;
    if (visible) markers.push(text);
    return { message: { ...message, timeaware: text } };
  });
  on("agent_settled", async (_, ctx) => {
    await tell(ctx, { kind: "turn_end" });
  });
  on("session_tree", async (_, ctx) => {
    await tell(ctx, { kind: "rewind" });
  });
  on("session_compact", async (_, ctx) => {
    // The event's own entry can be an older one with the same summary.
    const entries = branch(ctx);
    const summary = entries.findLast((entry) => entry.type === "compaction");
    const kept = entries.findIndex((entry) => entry.id === summary.firstKeptEntryId);
    const times = messageTimes(kept < 0 ? entries : entries.slice(0, kept));
    const event = { kind: "compaction", id: summary.id, covers: [times[0], times.at(-1)] };
    const { text, visible } = await tell(ctx, { ...event, can_speak: true });
    const summaryAt = Date.parse(summary.timestamp);
    if (text) pi.appendEntry("timeaware", { text, summaryAt, hidden: !visible });
  });
  on("context_with_system", ({ messages }, ctx) => {
    // Only now, so that a marker is drawn below its message and goes with it in a fork.
    for (const text of markers.splice(0)) pi.appendEntry("timeaware", { text });
    return { messages: messages.map((/** @type {any} */ message) => withNote(message, ctx)) };
  });
}

/** Safe to run twice, as it is when a user's and a project's copy both load.
 * @param {any} saved @param {any} ctx */
function withNote(saved, ctx) {
  const { timeaware: text, ...message } = saved;
  if (message.role === "compactionSummary") {
    const note = branch(ctx).find(
      (entry) => entry.customType === "timeaware" && entry.data?.summaryAt === message.timestamp,
    )?.data.text;
    if (note && !message.summary.startsWith(note)) message.summary = `${note}\n${message.summary}`;
    return message;
  }
  if (!text) return saved;
  const { content } = message;
  const blocks = typeof content === "string" ? [{ type: "text", text: content }] : content;
  return { ...message, content: [{ type: "text", text }, ...blocks] };
}

/** Drawn here, since a failed import of Pi's own widgets would stop Pi from starting.
 * @param {any} entry @param {any} _ @param {any} theme */
function marker({ data }, _, theme) {
  if (!data?.text || data.hidden) return undefined;
  /** @param {number} width */
  const render = (width) => {
    const most = Math.max(1, width - 2);
    const lines = data.text.match(new RegExp(`\\S.{0,${most - 1}}(?= |$)|\\S{1,${most}}`, "g"));
    return lines.map((/** @type {string} */ line) => ` ${theme.fg("dim", line)}`);
  };
  return { render, invalidate() {} };
}

/** @param {any} ui @returns {Promise<string[]>} What the person would have typed. */
async function menu(ui) {
  /** @type {keyof typeof MENU | "show" | undefined} */
  const key = await ui.select("timeaware", [...Object.keys(MENU), "show"]);
  if (!key || key === "show") return key ? [key] : [];
  const choice = await ui.select(key, [...MENU[key], "custom"]);
  const example = key === "timezone" ? "Europe/Paris" : "45m";
  const value = choice === "custom" ? await ui.input(key, example) : choice?.split(" ")[0];
  return value ? [key, value] : [];
}

/** @param {string} typed @param {any} ctx */
async function command(typed, ctx) {
  let words = typed.split(/\s+/).filter(Boolean);
  if (!words.length) words = ctx.hasUI ? await menu(ctx.ui) : ["show"];
  if (!words.length) return;
  const show = ["show", "pi", ctx.sessionManager.getSessionId()];
  const set = ["config", "--agent", "pi", ...words];
  const deadline = { kind: "deadline", when: words.slice(1).join(" ") };
  const { text } = await (words[0] === "deadline"
    ? tell(ctx, deadline)
    : ask("pi", { kind: "command", arguments: words[0] === "show" ? show : set }));
  const reply = text || "timeaware did not answer. Run `timeaware doctor`.";
  if (ctx.hasUI) ctx.ui.notify(reply, "info");
  else console.log(reply);
}

/** @param {any} pi */
export default function timeaware(pi) {
  try {
    reportEvents(pi);
    const description = "Time notes: a menu, KEY VALUE, deadline WHEN, or show";
    pi.registerCommand("timeaware", { description, handler: guarded(command) });
    pi.registerEntryRenderer("timeaware", marker);
  } catch {
    // A throw here would stop Pi from starting.
  }
}
