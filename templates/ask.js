import { spawn, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

const TIMEOUT_MS = 3000;
const SLOW_MS = 1000;

/** @typedef {{text: string, visible?: boolean}} Answer */

/** @param {string} agent @returns {{program: string, words: string[], options: any}} */
function launcherCommand(agent) {
  const windows = process.platform === "win32";
  const system = windows ? "C:/ProgramData/timeaware" : "/usr/local/share/timeaware";
  const launcher = [join(homedir(), ".local/share/timeaware"), system]
    .map((folder) => join(folder, windows ? "timeaware-hook.cmd" : "timeaware-hook"))
    // With an empty HOME the user's path is relative, and a project could hold a file there.
    .find((path) => isAbsolute(path) && existsSync(path));
  if (!launcher) throw new Error("timeaware is not installed");
  const stdio = ["pipe", "pipe", "ignore"];
  if (!windows) {
    // On exit, OpenCode 2 signals its server's whole process group, which would lose a last event.
    const options = { stdio, detached: true };
    return { program: "/bin/sh", words: [launcher, "shim", agent], options };
  }
  return {
    program: process.env.ComSpec ?? "cmd.exe",
    words: ["/d", "/s", "/c", `""${launcher}" shim ${agent}"`],
    options: { stdio, windowsHide: true, windowsVerbatimArguments: true },
  };
}

/** @param {string} output @returns {Answer} */
function answerIn(output) {
  const answer = JSON.parse(output);
  return typeof answer.text === "string" ? answer : { text: "" };
}

/**
 * Sends the runtime one event. Whatever goes wrong, an answer comes in time, perhaps with no text.
 * @param {string} agent
 * @param {object} event
 * @returns {Promise<Answer>}
 */
export async function ask(agent, event) {
  try {
    const input = JSON.stringify({ v: 1, ...event });
    const { program, words, options } = launcherCommand(agent);
    const child = spawn(program, words, options);
    const output = await new Promise((resolve) => {
      let text = "";
      const timer = setTimeout(() => {
        child.kill("SIGKILL");
        child.stdout.destroy();
        resolve("");
      }, TIMEOUT_MS);
      const finish = () => {
        clearTimeout(timer);
        resolve(text);
      };
      child.on("error", finish).on("close", finish);
      child.stdout.on("data", (chunk) => {
        text += chunk;
      });
      child.stdin.on("error", () => {}).end(input);
    });
    return answerIn(output);
  } catch {
    return { text: "" };
  }
}

/**
 * Like `ask`, for a hook that cannot await. The whole host waits meanwhile.
 * @param {string} agent
 * @param {object} event
 * @returns {Answer}
 */
export function askAndWait(agent, event) {
  try {
    const input = JSON.stringify({ v: 1, ...event });
    const { program, words, options } = launcherCommand(agent);
    const limit = { timeout: TIMEOUT_MS, killSignal: "SIGKILL" };
    return answerIn(String(spawnSync(program, words, { ...options, ...limit, input }).stdout));
  } catch {
    return { text: "" };
  }
}

/**
 * Wraps a handler so that it cannot throw into its host.
 * @param {(...values: any[]) => any} handler
 * @returns {(...values: any[]) => Promise<any>}
 */
export function guarded(handler) {
  return async (...values) => {
    try {
      return await handler(...values);
    } catch {
      return undefined;
    }
  };
}

/**
 * Tells of a call once it has run for a second, so that no call waits and a quick one costs nothing.
 * @param {(event: object) => unknown} tell
 * @param {string} id
 * @param {{tool: string, args: unknown}} call
 * @returns {() => boolean} To call when the call is over. Returns whether the runtime was told.
 */
export function tellIfSlow(tell, id, call) {
  const started = Date.now();
  let wasTold = false;
  const send = guarded(() => {
    wasTold = true;
    return tell({ kind: "running", id, call, ago: (Date.now() - started) / 1000 });
  });
  const timer = setTimeout(send, SLOW_MS).unref();
  return () => {
    clearTimeout(timer);
    return wasTold;
  };
}

/**
 * Makes a function that runs each task after those that it was given earlier. A task that fails
 * gives undefined.
 * @returns {(task: () => any) => Promise<any>}
 */
export function queue() {
  let latest = Promise.resolve();
  return (task) => {
    latest = latest.then(guarded(task));
    return latest;
  };
}

/** A map that forgets its oldest entries, for hosts that run for weeks. */
export class Recent extends Map {
  /** @param {any} key @param {any} value */
  set(key, value) {
    if (this.size >= 1000 && !this.has(key)) this.delete(this.keys().next().value);
    return super.set(key, value);
  }
}

/** A message's text. @param {any} content A string, or a list of blocks. */
export function textOf(content) {
  return Array.isArray(content) ? content.map((block) => block?.text ?? "").join("\n") : content;
}

/** When and why the model last stopped, in Pi or oh-my-pi. The runtime cannot know the time
 * for a fork, which has a new id.
 * @param {any} ctx */
export function latestReply(ctx) {
  const entries = /** @type {any[]} */ (ctx.sessionManager.getBranch());
  const reply = entries.findLast((entry) => entry.message?.role === "assistant");
  return reply && { at: Date.parse(reply.timestamp) / 1000, stopReason: reply.message.stopReason };
}

/** The end of a call's output, enough to hold a tool's summary.
 * @param {any} output */
export function endOf(output) {
  return typeof output === "string" ? output.slice(-16000) : "";
}
