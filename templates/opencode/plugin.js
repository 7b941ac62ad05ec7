// Written by timeaware setup, checksum 000000000000.
// Maps OpenCode's and Kilo's hooks to timeaware's events, and places the notes that come back.
import { ask, endOf, guarded, Recent, tellIfSlow, textOf } from "../ask.js";

// A server's sessions go on after it is restarted.
const isServer = process.argv.some((word) => word === "serve" || word === "web");
const STOPPED = ["Tool execution aborted", "Task cancelled"];
const COMMON = {
  name: "@NAME@",
  process: isServer ? undefined : process.pid,
  ends_waits: true,
  tells_running: true,
  stamps_prompts: JSON.parse("@STAMPS_PROMPTS@"),
};

/** OpenCode's answer to a request of ours, unless it is slow to come.
 * @param {() => Promise<any>} request */
async function promptly(request) {
  const patience = new Promise((resolve) => setTimeout(resolve, 1000).unref());
  return (await Promise.race([guarded(request)(), patience]))?.data;
}

/** A fork has a new id, so only its messages know how long ago it was last used.
 * @param {any} host @param {string} id */
async function lastReplyAt({ client }, id) {
  const latest = await promptly(() =>
    client.session.messages({ path: { id }, query: { limit: 5 } }),
  );
  const time = latest?.findLast((/** @type {any} */ m) => m.info.role === "assistant")?.info.time;
  return time && (time.completed ?? time.created) / 1000;
}

/** Sends a session's events in order, since OpenCode does not wait for its `event` hook.
 * @param {any} host */
function messenger({ client, directory }) {
  const parents = new Recent();
  const latest = new Recent();

  /** @param {string} id @returns {Promise<string>} */
  async function rootOf(id) {
    if (!parents.has(id)) {
      const found = await promptly(() => client.session.get({ path: { id } }));
      if (found) parents.set(id, found.parentID);
    }
    return parents.get(id) ? rootOf(parents.get(id)) : id;
  }

  /** @param {string} id @param {object} event @returns {Promise<string>} */
  function tell(id, event) {
    const send = async () => {
      const session = await rootOf(id);
      const whose = { session, subagent: session === id ? "" : id, folder: directory };
      return (await ask("@AGENT@", { ...COMMON, ...whose, ...event })).text;
    };
    const note = Promise.resolve(latest.get(id)).then(guarded(send));
    latest.set(id, note);
    return note;
  }

  return { tell, allSent: () => Promise.all(latest.values()) };
}

/** @param {string} tool @param {any} result */
function howItEnded(tool, result) {
  const { exit, background } = result?.metadata ?? {};
  const output = endOf(result?.output ?? textOf(result?.content));
  if (background) return { cut_short: "running" };
  if (exit !== null) {
    return { success: Boolean(result) && tool !== "invalid", exit_code: exit, output };
  }
  const reason = output.split("<shell_metadata>").at(-1) ?? "";
  if (reason.includes("exceeding timeout")) return { cut_short: "timed-out" };
  if (reason.includes("User aborted")) return { cut_short: "interrupted" };
  return { success: false, output };
}

/** Times each call, less what it waited for the person.
 * @param {(id: string, event: object) => Promise<string>} tell */
function callTracker(tell) {
  const running = new Recent();
  const requests = new Recent();

  /** A fork replays old calls, and a stopped one may end after its turn. Neither is running.
   * @param {any} which @param {object} ended */
  function finish({ sessionID, callID }, ended, canSpeak = false) {
    const begun = running.get(sessionID + callID);
    if (!running.delete(sessionID + callID)) return "";
    const { tool, args, started, askedAt, refused, over } = begun;
    over();
    const call = { tool, args, duration_ms: (askedAt ?? Date.now()) - started, ...ended };
    if (refused) Object.assign(call, { cut_short: "interrupted" });
    return tell(sessionID, { kind: "call", id: callID, can_speak: canSpeak, call });
  }

  return {
    finish,
    /** @param {any} input @param {any} output */
    begin({ sessionID, callID, tool }, { args }) {
      const over = tellIfSlow((event) => tell(sessionID, event), callID, { tool, args });
      running.set(sessionID + callID, { sessionID, callID, tool, args, over, started: Date.now() });
    },
    /** @param {string} sessionID */
    interrupt(sessionID) {
      for (const call of running.values()) {
        if (call.sessionID === sessionID) finish(call, { cut_short: "interrupted" });
      }
    },
    /** @param {any} request */
    asked({ id, sessionID, tool }) {
      const call = running.get(sessionID + tool?.callID);
      if (call) requests.set(id, Object.assign(call, { askedAt: Date.now() }));
      return tell(sessionID, { kind: "wait", id, call: call && { tool: call.tool } });
    },
    /** @param {any} answer @param {boolean} refused */
    answered({ requestID, sessionID }, refused) {
      const call = requests.get(requestID);
      requests.delete(requestID);
      if (call?.askedAt) {
        const started = call.started + Date.now() - call.askedAt;
        Object.assign(call, { started, askedAt: undefined, refused });
      }
      return tell(sessionID, { kind: "wait_end", id: requestID });
    },
  };
}

/** @param {any} host */
function server(host) {
  const { tell, allSent } = messenger(host);
  const calls = callTracker(tell);
  const compacting = new Set();
  const prompted = new Recent();
  const turns = new Map(); // each session at work: how its turn would end now

  /** @type {Record<string, (properties: any) => unknown>} */
  const events = {
    "permission.asked": calls.asked,
    "permission.replied": (answer) => calls.answered(answer, answer.reply === "reject"),
    "question.asked": calls.asked,
    "question.replied": (answer) => calls.answered(answer, false),
    "question.rejected": (answer) => calls.answered(answer, true),

    // A thrown error skips tool.execute.after.
    "message.part.updated": ({ part }) => {
      if (part.state?.status !== "error") return;
      const wasStopped = part.state.metadata?.interrupted || STOPPED.includes(part.state.error);
      const cut_short = wasStopped ? "interrupted" : undefined;
      return calls.finish(part, { success: false, output: endOf(part.state.error), cut_short });
    },

    "session.error": ({ sessionID, error }) => {
      const ending = error?.name === "MessageAbortedError" ? "interrupted" : "error";
      if (turns.has(sessionID)) turns.set(sessionID, ending);
    },

    // Esc during a subagent's work shows only here.
    "message.updated": ({ info }) => {
      const wasStopped = info.error?.name === "MessageAbortedError";
      if (wasStopped && turns.has(info.sessionID)) turns.set(info.sessionID, "interrupted");
    },

    "session.idle": ({ sessionID }) => {
      compacting.delete(sessionID); // A failed summary must not mark the next reply.
      const ending = turns.get(sessionID);
      // It also goes idle after a manual compaction, which is no activity.
      if (!turns.delete(sessionID)) return;
      if (ending !== "done") calls.interrupt(sessionID);
      return tell(sessionID, { kind: "turn_end", ending });
    },
  };

  return {
    event: guarded(({ event }) => events[event.type]?.(event.properties)),
    dispose: guarded(allSent),

    "chat.message": guarded(async ({ sessionID }, { message, parts }) => {
      const joins_turn = turns.has(sessionID);
      turns.set(sessionID, "done");
      const ids = parts.map((/** @type {any} */ part) => part.id).sort();
      const human = parts.some((/** @type {any} */ part) => !part.synthetic);
      const isFirst = !prompted.has(sessionID);
      prompted.set(sessionID, true);
      const last_activity = isFirst ? await guarded(lastReplyAt)(host, sessionID) : undefined;
      const event = { kind: "prompt", id: message.id, human, joins_turn, last_activity };
      const text = await tell(sessionID, { ...event, can_speak: ids.length > 0 });
      // Saved parts come back in the order of their ids.
      const place = { id: `${ids.at(-1)}t`, sessionID, messageID: message.id };
      if (text) parts.push({ ...place, type: "text", text, synthetic: true });
    }),

    "tool.execute.before": guarded(calls.begin),

    "tool.execute.after": guarded(async (input, result) => {
      const isText = typeof result?.output === "string";
      const ended = { args: input.args, ...howItEnded(input.tool, result) };
      const text = await calls.finish(input, ended, isText || Array.isArray(result?.content));
      if (text && isText) result.output += `\n\n${text}`;
      // An MCP result is truncated after this, so the note goes first.
      else if (text) result.content.unshift({ type: "text", text });
    }),

    "experimental.session.compacting": guarded(({ sessionID }) => {
      compacting.add(sessionID);
      if (turns.has(sessionID)) turns.set(sessionID, "done"); // The error was a full context.
    }),

    "experimental.text.complete": guarded(async ({ sessionID, messageID }, output) => {
      if (!compacting.delete(sessionID)) return;
      const text = await tell(sessionID, { kind: "compaction", id: messageID, can_speak: true });
      if (text) output.text = `${text}\n${output.text}`;
    }),
  };
}

export default { id: "timeaware", server: async (/** @type {any} */ host) => server(host) };
