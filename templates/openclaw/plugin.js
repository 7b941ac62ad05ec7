// Written by timeaware setup, checksum 000000000000.
// Everything goes through the tool-result middleware. It needs no access to the conversation, and
// it is the one place whose text OpenClaw stores and sends again unchanged.
import { ask, guarded, Recent, textOf } from "../ask.js";

// OpenClaw discards the whole result if a middleware takes it past this.
const MOST_BLOCKS = 200;
const MOST_CHARACTERS = 100_000;
const LONGEST_NOTE = 1000;

const runs = new Recent();

/** The middleware is not told the trigger, but the session's key names most.
 * @param {string} key */
const triggerOf = (key = "") => key.match(/:(cron|heartbeat|subagent)(:|$)/)?.[1] ?? "user";

/** @param {any} api @param {any} event @param {any} ctx */
async function withNote(api, { toolCallId, toolName, args, cwd, isError, result }, ctx) {
  const { content, details } = result;
  const platform = triggerOf(ctx.sessionKey);
  const zone = api.config?.agents?.defaults?.userTimezone;
  const session = ctx.sessionId ?? ctx.sessionKey;
  const common = { session, folder: cwd, platform, zone, ends_turns: false };
  if (ctx.runId && runs.get(session) !== ctx.runId) {
    runs.set(session, ctx.runId);
    const ago = (details?.durationMs ?? 0) / 1000;
    const prompt = { kind: "prompt", id: ctx.runId, human: platform === "user", ago };
    await ask("openclaw", { ...common, ...prompt });
  }
  const output = textOf(content);
  const failed = isError || details?.exitCode;
  const outcome = { success: !failed, exit_code: details?.exitCode, error: failed ? output : "" };
  const call = { tool: toolName, args, duration_ms: details?.durationMs, ...outcome };
  const can_speak = content.length < MOST_BLOCKS && output.length < MOST_CHARACTERS - LONGEST_NOTE;
  const event = { ...common, kind: "call", id: toolCallId, can_speak, call };
  const { text } = await ask("openclaw", event);
  return text
    ? { result: { ...result, content: [...content, { type: "text", text }] } }
    : undefined;
}

export default {
  id: "timeaware",
  /** @param {any} api */
  register(api) {
    const middleware = guarded((event, ctx) => withNote(api, event, ctx));
    api.registerAgentToolResultMiddleware?.(middleware, { runtimes: ["openclaw", "codex"] });
  },
};
