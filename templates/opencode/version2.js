// Maps the hooks and events of OpenCode 2 to timeaware's events, and places the notes.
import { endOf, guarded, Recent, textOf } from "../ask.js";
import { callTracker, messenger, resultOf } from "../opencode/shared.js";

/**
 * @typedef {ReturnType<typeof messenger> & {
 *   ctx: any,
 *   calls: ReturnType<typeof callTracker>,
 *   turns: Set<string>,
 *   jobs: Recent,
 * }} Folder What is kept for one folder. `turns` has the ids of its sessions that are at work.
 * `jobs` has null for a job whose start was told, and the end of one that ended before that.
 */

/** @param {any} ctx */
function hostOfVersion2({ location, session }) {
  return {
    folder: location.directory,
    session: (/** @type {string} */ sessionID) => session.get({ sessionID }),
    async lastReply(/** @type {string} */ sessionID) {
      const messages = await session.context({ sessionID });
      return messages.findLast((/** @type {any} */ { type }) => type === "assistant");
    },
  };
}

/** @param {Folder} folder @param {any} submitted */
async function onPrompt({ ctx, turns, tellPrompt }, { sessionID, messageID, prompt, delivery }) {
  const joins_turn = turns.has(sessionID);
  turns.add(sessionID);
  const event = { id: messageID, human: true, joins_turn, can_speak: true };
  const text = await tellPrompt(sessionID, event);
  if (!text) return;
  // A message of its own would reach the model before a queued prompt, or cost a request.
  if (joins_turn && delivery === "queue") prompt.text += `\n\n${text}`;
  else await ctx.session.synthetic({ sessionID, text, resume: false });
}

/** @param {any} error */
function failure({ type, message }) {
  return { error: { type, message: endOf(message) } };
}

/** @param {Folder} folder @param {any} ended */
async function afterCall({ calls, jobs, tell }, ended) {
  const { sessionID, id: callID, tool, input: args, result } = ended;
  // The calls that a script of the `execute` tool makes come with the script's own id.
  if (calls.toolOf({ sessionID, callID }) !== tool) return;
  const { content, metadata } = result ?? {};
  const blocks = typeof content === "string" ? [{ type: "text", text: content }] : content;
  const said = resultOf((tool === "shell" && result?.output?.output) || textOf(content), metadata);
  const call = { args, result: ended.status === "error" ? failure(ended.error) : said };
  const answer = calls.finish({ sessionID, callID }, call, blocks?.length > 0);
  const job = metadata?.status === "running" && (metadata.shellID ?? metadata.sessionID);
  if (jobs.get(job)) tell(sessionID, { kind: "job_end", call: jobs.get(job) });
  if (job) jobs.set(job, null);
  const text = await answer;
  if (!text) return;
  const note = { type: "text", text };
  // Any result but a shell's is truncated after this hook, so there the note goes first.
  ended.result = { ...result, content: tool === "shell" ? [...blocks, note] : [note, ...blocks] };
}

/** @param {Folder} folder @param {any} enqueued */
function onMessage({ jobs, tell }, { sessionID, inboxID, item }) {
  const { text, metadata } = item.payload;
  const job = item.type === "synthetic" && (metadata?.jobID ?? metadata?.childID);
  if (!job) return;
  const call = { job, result: resultOf(text, metadata), end_is_reported: true };
  // Another plugin's slow hook can hold the call's result back until after the job's end.
  if (!jobs.delete(job)) jobs.set(job, call);
  return tell(sessionID, { kind: "job_end", id: inboxID, call });
}

/** @param {Folder} folder @returns {Record<string, (data: any, eventID: string) => unknown>} */
function eventHandlers(folder) {
  const { calls, turns, tell } = folder;
  /** @param {string} ending @returns {(data: any, id: string) => unknown} */
  const endTurn =
    (ending) =>
    ({ sessionID }, id) => {
      // These events are also sent for a manual compaction, and for other folders' sessions.
      if (!turns.delete(sessionID)) return;
      if (ending !== "done") calls.interrupt(sessionID);
      return tell(sessionID, { kind: "turn_end", id, ending });
    };
  /** @param {boolean} refused @returns {(form: any) => unknown} */
  const closeForm = (refused) => (form) => calls.answered({ ...form, requestID: form.id }, refused);
  return {
    "permission.asked": (request) => calls.asked({ ...request, callID: request.source?.id }),
    "permission.replied": (answer) => calls.answered(answer, answer.reply === "reject"),
    "form.created": ({ form }) =>
      turns.has(form.sessionID) && calls.asked({ ...form, callID: form.metadata?.tool?.id }),
    "form.replied": (form) => turns.has(form.sessionID) && closeForm(false)(form),
    "form.cancelled": (form) => turns.has(form.sessionID) && closeForm(true)(form),

    // Esc, a refusal and an unknown tool skip `execute.after`.
    "session.tool.failed": ({ sessionID, id: callID, error }) =>
      calls.finish({ sessionID, callID }, { result: failure(error) }),

    // A job's end begins a turn with no prompt.
    "session.step.started": ({ sessionID }, id) => {
      if (turns.has(sessionID)) return;
      turns.add(sessionID);
      return tell(sessionID, { kind: "prompt", id });
    },
    "session.execution.succeeded": endTurn("done"),
    "session.execution.failed": endTurn("error"),
    "session.execution.interrupted": endTurn("interrupted"),
    "session.inbox.enqueued": (enqueued) => onMessage(folder, enqueued),
    // The note waits for the next prompt or result, since a message sent now could cost a request.
    "session.compaction.ended": ({ sessionID }, id) => tell(sessionID, { kind: "compaction", id }),
  };
}

/** Handles this folder's events. Each instance of a plugin hears those of all folders.
 * @param {Folder} folder @param {AbortSignal} signal */
async function listen(folder, signal) {
  const { event, location: here } = folder.ctx;
  const handlers = eventHandlers(folder);
  const handle = guarded(({ type, id, data, location }) => {
    if (!location || location.directory === here.directory) return handlers[type]?.(data, id);
  });
  for await (const each of event.subscribe({ signal })) handle(each);
}

/** OpenCode 2 calls this once for each folder. It returns the cleanup. */
export const setup = guarded(async (ctx) => {
  if (!ctx.session || !ctx.tool) return; // OpenCode 1.19 calls it too, without those.
  const messages = messenger(hostOfVersion2(ctx));
  const calls = callTracker(messages.tell);
  const folder = { ctx, calls, turns: new Set(), jobs: new Recent(), ...messages };
  const beforeCall = guarded(({ sessionID, id: callID, tool, input: args }) => {
    if (!calls.toolOf({ sessionID, callID })) calls.begin({ sessionID, callID, tool, args });
  });
  await ctx.session.hook("prompt", guarded(onPrompt.bind(null, folder)));
  await ctx.tool.hook("execute.before", beforeCall);
  await ctx.tool.hook("execute.after", guarded(afterCall.bind(null, folder)));
  const listening = new AbortController();
  guarded(listen)(folder, listening.signal);
  return guarded(async () => {
    listening.abort();
    await messages.allSent();
  });
});
