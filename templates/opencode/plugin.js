// Written by timeaware setup, checksum 000000000000.
// Maps OpenCode's hooks to timeaware's events, and places the notes that come back.
import { ask, guarded, Recent, textOf } from "../ask.js";

/** @param {any} host */
function server({ client, directory }) {
  const parents = new Recent();
  const started = new Recent();
  const compacting = new Set();
  const working = new Set();

  /** @param {string} id @returns {Promise<string>} */
  async function rootOf(id) {
    if (!parents.has(id)) {
      const patience = new Promise((resolve) => setTimeout(resolve, 1000).unref());
      const found = await Promise.race([
        guarded(() => client.session.get({ path: { id } }))(),
        patience,
      ]);
      if (found?.data) parents.set(id, found.data.parentID);
    }
    return parents.get(id) ? rootOf(parents.get(id)) : id;
  }

  /** @param {string} id @param {object} event */
  async function tell(id, event) {
    const session = await rootOf(id);
    const subagent = session === id ? "" : id;
    return (await ask("@AGENT@", { session, subagent, folder: directory, ...event })).text;
  }

  /** @param {any} input @param {object} call @param {boolean} canSpeak */
  function finish({ sessionID, callID, tool }, call, canSpeak) {
    const start = started.get(sessionID + callID);
    started.delete(sessionID + callID);
    // The start comes before the permission prompt.
    const timing = { duration_ms: start && Date.now() - start, includes_wait: true };
    const event = { kind: "call", id: callID, can_speak: canSpeak };
    return tell(sessionID, { ...event, call: { tool, ...timing, ...call } });
  }

  return {
    "chat.message": guarded(async ({ sessionID }, { message, parts }) => {
      working.add(sessionID);
      const ids = parts.map((/** @type {any} */ part) => part.id).sort();
      const human = parts.some((/** @type {any} */ part) => !part.synthetic);
      const event = { kind: "prompt", id: message.id, human, can_speak: ids.length > 0 };
      const text = await tell(sessionID, event);
      // Saved parts come back in the order of their ids.
      const place = { id: `${ids.at(-1)}t`, sessionID, messageID: message.id };
      if (text) parts.push({ ...place, type: "text", text, synthetic: true });
    }),

    "tool.execute.before": guarded(({ sessionID, callID }) => {
      started.set(sessionID + callID, Date.now());
    }),

    "tool.execute.after": guarded(async (input, result) => {
      const exit = result?.metadata?.exit; // null after a timeout
      const success = Boolean(result) && exit !== null && input.tool !== "invalid";
      const error = success && !exit ? "" : (result?.output ?? textOf(result?.content));
      const isText = typeof result?.output === "string";
      const call = { args: input.args, success, exit_code: exit, error };
      const text = await finish(input, call, isText || Array.isArray(result?.content));
      if (text && isText) result.output += `\n\n${text}`;
      // An MCP result is truncated after this, so the note goes first.
      else if (text) result.content.unshift({ type: "text", text });
    }),

    "experimental.session.compacting": guarded(({ sessionID }) => {
      compacting.add(sessionID);
    }),

    "experimental.text.complete": guarded(async ({ sessionID, messageID }, output) => {
      if (!compacting.delete(sessionID)) return;
      const text = await tell(sessionID, { kind: "compaction", id: messageID, can_speak: true });
      if (text) output.text = `${text}\n${output.text}`;
    }),

    event: guarded(async ({ event: { type, properties } }) => {
      const { sessionID, part } = properties;
      if (type === "session.idle") {
        compacting.delete(sessionID); // A failed summary must not mark the next reply.
        // It also goes idle after a manual compaction, which is no activity.
        if (working.delete(sessionID)) await tell(sessionID, { kind: "turn_end" });
      } else if (part?.state?.status === "error" && started.has(part.sessionID + part.callID)) {
        // A thrown error skips the hook above. A fork replays old ones, which never started here.
        const { input, error } = part.state;
        await finish(part, { args: input, success: false, error }, false);
      }
    }),
  };
}

export default { id: "timeaware", server: async (/** @type {any} */ host) => server(host) };
