// Written by timeaware setup, checksum 000000000000.
// Maps Pi's events to timeaware's. A note is saved as a field of its message and only turned into
// text on the way out, so retries, forks and resumed sessions send the same bytes.
import { ask, endOf, guarded, latestReply, queue, Recent, tellIfSlow, textOf } from "../ask.js";

const MENU = {
  interval: ["5m", "10m", "30m", "1h", "every message"],
  gap: ["15m", "30m", "2h", "off"],
  timezone: ["local", "UTC"],
};

const ABILITIES = { ends_waits: true, tells_running: true };
const LONGEST_START_MS = 30_000;
// A global flag, since a user's and a project's copy of this file may both be loaded.
const IN_OUR_MENU = Symbol.for("timeaware.menu");
/** @type {any} */
const shared = globalThis;
const inOrder = queue();
let lastSession = ""; // the last session that the runtime was told of
let typedTask = ""; // the task that the person typed after `deadline` or `hurry`

/** @param {any} ctx @returns {any[]} */
const branch = (ctx) => ctx.sessionManager.getBranch();

/** @param {any[]} entries */
const messageTimes = (entries) =>
  entries.filter((entry) => entry.type === "message").map((e) => Date.parse(e.timestamp) / 1000);

/** @param {any} ctx @param {object} event */
function tell(ctx, event) {
  const title = ctx.sessionManager.getSessionName?.() ?? "";
  const last_activity = latestReply(ctx)?.at;
  const known = { folder: ctx.cwd, last_activity, title, headless: !ctx.hasUI };
  const about = { session: ctx.sessionManager.getSessionId(), process: process.pid, ...known };
  // Pi does not wait for a dialog's events, and they must not overtake each other.
  const answer = inOrder(() => ask("pi", { ...about, ...ABILITIES, ...event }));
  lastSession = about.session;
  return answer;
}

/** @param {any} settled @param {any} ctx */
function ending({ aborted }, ctx) {
  const reply = latestReply(ctx);
  if (aborted || reply?.stopReason === "aborted") return "interrupted";
  return reply?.stopReason === "error" ? "error" : "done";
}

/** An extension's dialog is how Pi asks for approval. One that opens between turns holds up nothing.
 * @param {(name: string, handler: (event: any, ctx: any) => any) => void} on */
function reportDialogs(on) {
  const dialogs = { count: 0, open: "", lastOpenedAt: 0 };
  on("ui_prompt_start", async (_, ctx) => {
    if (ctx.isIdle() || shared[IN_OUR_MENU]) return;
    dialogs.open = `dialog-${branch(ctx).length}-${dialogs.count++}`;
    dialogs.lastOpenedAt = Date.now();
    await tell(ctx, { kind: "wait", id: dialogs.open });
  });
  on("ui_prompt_end", async (_, ctx) => {
    const id = dialogs.open;
    dialogs.open = "";
    if (id) await tell(ctx, { kind: "wait_end", id });
  });
  return dialogs;
}

/** @param {(name: string, handler: (event: any, ctx: any) => any) => void} on */
function reportRunning(on) {
  const running = new Recent();
  on("tool_execution_start", ({ toolCallId: id, toolName: tool, args }, ctx) => {
    const over = tellIfSlow((event) => tell(ctx, event), id, { tool, args });
    running.set(id, over);
  });
  on("tool_execution_end", ({ toolCallId: id }, ctx) => {
    const wasTold = running.get(id)?.();
    running.delete(id);
    // Pi holds a call's result back until the calls beside it end, so say now that it is over.
    if (wasTold && running.size) tell(ctx, { kind: "running", id });
  });
}

/** @param {any} pi */
function reportEvents(pi) {
  const calls = new Recent();
  const notTyped = new Recent();
  /** @type {string[]} */
  const markers = [];
  /** @param {string} name @param {(event: any, ctx: any) => any} handler */
  const on = (name, handler) => pi.on(name, guarded(handler));
  const dialogs = reportDialogs(on);
  reportRunning(on);
  let isMidTurn = false;

  /** @param {any} ended A tool result, or the event that ends a nested call. */
  function callEvent({ toolCallId, toolName: tool, durationMs, isError, content }) {
    const { aborted, ...known } = calls.get(toolCallId) ?? {};
    const result = { isError, aborted, text: endOf(textOf(content)) };
    const call = { tool, duration_ms: durationMs, result, ...known };
    calls.delete(toolCallId);
    return { kind: "call", id: toolCallId, call };
  }

  on("input", ({ text, source }) => {
    if (source === "extension" && text !== typedTask) notTyped.set(text, true);
  });
  on("tool_execution_start", ({ toolCallId, args }) => {
    calls.set(toolCallId, { args });
  });
  on("tool_execution_end", async (event, ctx) => {
    // A dialog before the tool runs is not in its duration, but the tool's own is.
    const includes_wait = dialogs.lastOpenedAt >= Date.now() - event.durationMs - 5;
    const ended = { includes_wait, aborted: ctx.signal?.aborted }; // Each tool words Esc its own way.
    calls.set(event.toolCallId, { ...calls.get(event.toolCallId), ...ended });
    if (event.parentToolCallId) await tell(ctx, callEvent({ ...event, ...event.result }));
  });
  on("message_end", async ({ message }, ctx) => {
    if (!["user", "toolResult"].includes(message.role) || message.timeaware) return;
    const human = !notTyped.delete(textOf(message.content));
    // Two queued prompts can share a millisecond.
    const prompt = { kind: "prompt", id: `${message.timestamp}-${branch(ctx).length}`, human };
    const event = message.role === "user" ? prompt : callEvent(message);
    const joins_turn = isMidTurn && message.role === "user";
    isMidTurn = true;
    const { text, visible } = await tell(ctx, { ...event, joins_turn, can_speak: true });
    if (!text) return;
    if (visible) markers.push(text);
    return { message: { ...message, timeaware: text } };
  });
  on("agent_settled", async (event, ctx) => {
    isMidTurn = false;
    await tell(ctx, { kind: "turn_end", ending: ending(event, ctx) });
  });
  on("session_start", async ({ reason }, ctx) => {
    // A new session inherits the deadline and the hurry.
    if (reason === "new") await tell(ctx, { kind: "start", follows_clear: true });
  });
  on("session_shutdown", async ({ reason }, ctx) => {
    const isKnown = lastSession === ctx.sessionManager.getSessionId();
    const wasUsed = isKnown || messageTimes(branch(ctx)).length > 0;
    if (wasUsed && reason !== "reload") await tell(ctx, { kind: "session_end" });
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
    // Markers are added this late so that each is drawn below its message, and forks with it.
    for (const text of markers.splice(0)) pi.appendEntry("timeaware", { text });
    return { messages: messages.map((/** @type {any} */ message) => withNote(message, ctx)) };
  });
}

/** Turns a message's saved note into text. Safe to run twice, as when two copies are loaded.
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

/** Draws a note by hand, since a failed import of Pi's widgets would stop Pi from starting.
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

/** A setting's name, with its value unless the runtime gave a complaint or nothing.
 * @param {string} key */
async function withValue(key) {
  const { text } = await ask("pi", {
    kind: "command",
    arguments: ["config", "--agent", "pi", key],
  });
  return /^\S+$/.test(text ?? "") ? `${key} (now ${text})` : key;
}

/** @param {any} ui @returns {Promise<string[]>} What the person would have typed. */
async function menu(ui) {
  const titles = await Promise.all(Object.keys(MENU).map(withValue));
  /** @type {keyof typeof MENU | "show" | undefined} */
  const key = (await ui.select("timeaware", [...titles, "show"]))?.split(" ")[0];
  if (!key || key === "show") return key ? [key] : [];
  const choice = await ui.select(key, [...MENU[key], "custom"]);
  const example = key === "timezone" ? "Europe/Paris" : "45m";
  const value = choice === "custom" ? await ui.input(key, example) : choice?.split(" ")[0];
  return value ? [key, value] : [];
}

/** Shows our menu, which holds up no turn and so is not reported as a wait. @param {any} ui */
function ourMenu(ui) {
  shared[IN_OUR_MENU] = true;
  return menu(ui).finally(() => delete shared[IN_OUR_MENU]);
}

/** Sends a task. With no terminal, it waits for the turn, or Pi would exit at once.
 * @param {any} pi @param {string} task @param {any} ctx */
async function sendTask(pi, task, ctx) {
  typedTask = task;
  pi.sendUserMessage(task, { deliverAs: "steer" });
  if (ctx.hasUI) return;
  const giveUpAt = Date.now() + LONGEST_START_MS; // With no model, the turn never begins.
  while (ctx.isIdle() && Date.now() < giveUpAt) await new Promise((go) => setTimeout(go, 10));
  await ctx.waitForIdle();
}

/** @param {any} pi @param {string} typed @param {any} ctx */
async function command(pi, typed, ctx) {
  let words = typed.split(/\s+/).filter(Boolean);
  if (!words.length) words = ctx.hasUI ? await ourMenu(ctx.ui) : ["show"];
  if (!words.length) return;
  const show = ["show", "pi", ctx.sessionManager.getSessionId()];
  const set = ["config", "--agent", "pi", ...words];
  const [, name, rest] = /^\s*(deadline|hurry)\b[:,]?\s*(.*)$/is.exec(typed) ?? [];
  const isHurry = name?.toLowerCase() === "hurry";
  const request =
    words.join(" ").toLowerCase() === "sessions"
      ? { kind: "sessions" }
      : { kind: "command", arguments: words[0] === "show" ? show : set };
  /** @type {{text: string, task?: string}} */
  const { text, task } = await (name
    ? tell(ctx, isHurry ? { kind: "hurry", words: rest } : { kind: "deadline", when: rest })
    : ask("pi", request));
  const reply = text || "timeaware did not answer. Run `timeaware doctor`.";
  if (ctx.hasUI) ctx.ui.notify(reply, "info");
  else console.log(reply);
  if (task) await sendTask(pi, task, ctx);
}

/** @param {any} pi */
export default function timeaware(pi) {
  if (pi.arktype) return; // This is oh-my-pi, in a folder that the two share.
  try {
    reportEvents(pi);
    const description =
      "Time notes: a menu, KEY VALUE, deadline WHEN [TASK], hurry [TASK], sessions, or show";
    const handler = guarded((typed, ctx) => command(pi, typed, ctx));
    pi.registerCommand("timeaware", { description, handler });
    pi.registerEntryRenderer("timeaware", marker);
  } catch {
    // A throw here would stop Pi from starting.
  }
}
