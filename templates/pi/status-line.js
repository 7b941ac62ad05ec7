// Written by timeaware setup, checksum 000000000000.
// Shows timeaware's status line in Pi's footer, beside those of other extensions.
import { ask, guarded } from "../ask.js";

const EVERY_MS = 5000;

/** @param {any} ctx */
async function refresh(ctx) {
  const session = ctx.sessionManager.getSessionId();
  const { text } = await ask("pi", { kind: "status_line", session, folder: ctx.cwd });
  ctx.ui.setStatus("timeaware", text || undefined);
}

/** @param {any} pi */
export default function timeawareStatusLine(pi) {
  /** @type {ReturnType<typeof setInterval> | undefined} */
  let timer;
  /** @param {any} _ @param {any} ctx */
  function start(_, ctx) {
    clearInterval(timer);
    if (!ctx.hasUI) return;
    const tick = guarded(() => refresh(ctx));
    timer = setInterval(tick, EVERY_MS).unref();
    tick();
  }
  try {
    pi.on("session_start", guarded(start));
    pi.on("session_shutdown", () => clearInterval(timer));
  } catch {
    // A throw here would stop Pi from starting.
  }
}
