// Maps the hooks of OpenCode 1 and Kilo to timeaware's events, and places the notes.
import { endOf, guarded, textOf } from "../ask.js";
import { callTracker, messenger, resultOf } from "../opencode/shared.js";

/** @param {any} host */
function hostOfVersion1({ client, directory }) {
  return {
    folder: directory,
    session: async (/** @type {string} */ id) => (await client.session.get({ path: { id } })).data,
    async lastReply(/** @type {string} */ id) {
      const { data } = await client.session.messages({ path: { id }, query: { limit: 5 } });
      return data.findLast((/** @type {any} */ { info }) => info.role === "assistant")?.info;
    },
  };
}

/** @param {any} host */
export async function server(host) {
  const { tell, tellPrompt, allSent } = messenger(hostOfVersion1(host));
  const calls = callTracker(tell);
  const compacting = new Set();
  const turns = new Map(); // each session at work: how its turn would end now
  /** @param {any} request */
  const asked = ({ id, sessionID, tool }) => calls.asked({ id, sessionID, callID: tool?.callID });

  /** @type {Record<string, (properties: any) => unknown>} */
  const events = {
    "permission.asked": asked,
    "permission.replied": (answer) => calls.answered(answer, answer.reply === "reject"),
    "question.asked": asked,
    "question.replied": (answer) => calls.answered(answer, false),
    "question.rejected": (answer) => calls.answered(answer, true),

    // A thrown error skips tool.execute.after.
    "message.part.updated": ({ part }) => {
      if (part.state?.status !== "error") return;
      const { error, metadata } = part.state;
      return calls.finish(part, { result: { ...resultOf("", metadata), error: endOf(error) } });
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
      // A session also goes idle after a manual compaction, which is no turn.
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
      const prompt = { id: message.id, human, joins_turn, can_speak: ids.length > 0 };
      const text = await tellPrompt(sessionID, prompt);
      // Saved parts come back in the order of their ids.
      const place = { id: `${ids.at(-1)}t`, sessionID, messageID: message.id };
      if (text) parts.push({ ...place, type: "text", text, synthetic: true });
    }),

    "tool.execute.before": guarded((input, { args }) => calls.begin({ ...input, args })),

    "tool.execute.after": guarded(async (input, result) => {
      const isText = typeof result?.output === "string";
      const said = resultOf(result?.output ?? textOf(result?.content), result?.metadata);
      const ended = { args: input.args, result: result ? said : { error: "" } };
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
