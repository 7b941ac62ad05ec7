// What the hooks of OpenCode 1 and 2 have in common.
import { ask, endOf, guarded, queue, Recent, tellIfSlow } from "../ask.js";

const COMMON = {
  name: "@NAME@",
  ends_waits: true,
  tells_running: true,
  script_words: "run",
  stamps_prompts: JSON.parse("@STAMPS_PROMPTS@"),
  ...aboutThisProcess(),
};

/** @typedef {(sessionID: string, event: object) => Promise<string>} Tell */

/** Names the process that a session ends with. A plain `serve` or `web` ends no session. */
function aboutThisProcess() {
  const has = (/** @type {string} */ word) => process.argv.includes(word);
  if (!has("serve") && !has("web")) return { process: process.pid };
  // Version 2 always runs in a server: either one client's own, or the service that all share.
  if (has("--stdio")) return { process: process.ppid };
  return has("--service") ? { process: process.pid, server: " --service" } : {};
}

/** OpenCode's answer to a request of ours, unless it is slow to come.
 * @param {() => Promise<any>} request */
function promptly(request) {
  const patience = new Promise((resolve) => setTimeout(resolve, 1000).unref());
  return Promise.race([guarded(request)(), patience]);
}

/**
 * Sends each session's events in order, since OpenCode does not wait for those that only observe.
 * @param {object} host
 * @param {string} host.folder
 * @param {(id: string) => Promise<any>} host.session Looks a session up.
 * @param {(id: string) => Promise<any>} host.lastReply Gives a session's last assistant message.
 */
export function messenger({ folder, session: lookUp, lastReply }) {
  const parents = new Recent();
  const queues = new Recent();
  const prompted = new Recent();

  /** @param {string} id @returns {Promise<string>} */
  async function rootOf(id) {
    if (!parents.has(id)) {
      const found = await promptly(() => lookUp(id));
      if (found) parents.set(id, found.parentID);
    }
    return parents.get(id) ? rootOf(parents.get(id)) : id;
  }

  /** @type {Tell} */
  function tell(id, event) {
    if (!queues.has(id)) queues.set(id, queue());
    return queues.get(id)(async () => {
      const session = await rootOf(id);
      const whose = { session, subagent: session === id ? "" : id, folder };
      return (await ask("@AGENT@", { ...COMMON, ...whose, ...event })).text;
    });
  }

  /** Tells of a prompt, and with the first, of the last reply: a fork's new id has no past.
   * @type {Tell} */
  async function tellPrompt(id, prompt) {
    const isFirst = !prompted.has(id);
    prompted.set(id, true);
    const time = isFirst ? (await promptly(() => lastReply(id)))?.time : undefined;
    const last_activity = time && (time.completed ?? time.created) / 1000;
    return tell(id, { kind: "prompt", ...prompt, last_activity });
  }

  const allSent = () => Promise.all([...queues.values()].map((inOrder) => inOrder(() => {})));
  return { tell, tellPrompt, allSent };
}

/** A result for the runtime to judge, without the diffs and contents that metadata may hold.
 * @param {unknown} text @param {object} [metadata] */
export function resultOf(text, metadata) {
  const isBrief = (/** @type {any} */ value) =>
    typeof value === "string" ? value.length < 200 : value !== Object(value);
  const brief = Object.entries(metadata ?? {}).filter(([, value]) => isBrief(value));
  return { text: endOf(text), metadata: Object.fromEntries(brief) };
}

/** Times each call, less what it waited for the person.
 * @param {Tell} tell */
export function callTracker(tell) {
  const running = new Recent();
  const requests = new Recent();

  /** Tells of a call's end, unless the call is not running: a fork's replay, or one stopped.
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
    /** @param {any} which @returns {string | undefined} */
    toolOf: ({ sessionID, callID }) => running.get(sessionID + callID)?.tool,
    /** @param {any} call */
    begin({ sessionID, callID, tool, args }) {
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
    asked({ id, sessionID, callID }) {
      const call = running.get(sessionID + callID);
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
