// Finds a call's body and runs it, in a modal scope if its effect needs one.

const { app, core } = require("photoshop");
const installed = require("./installed.js");
const { plain } = require("./results.js");
const { BridgeError, field, sendable } = require("./wire.js");

/** @import { ExecutionContext } from "photoshop/dom/CoreModules" */
/** @import { Task } from "./tasks.js" */
/** @typedef {{hash: string, effect: string, load: () => unknown}} Operation */
/** @typedef {{operations: Record<string, Operation>}} Skill */

const SKILLS = /** @type {Record<string, () => Skill>} */ (installed.skills);
const CHANGES_DOCUMENT = ["scene", "raw", "unreviewed"];
// Photoshop saves only inside a modal scope, even a copy.
const NEEDS_MODAL = [...CHANGES_DOCUMENT, "file"];
const MODAL_IS_TAKEN = 9;
const REINSTALL =
  "run `dcc-skills launch --host photoshop` again, and reload the plug-in";

/** @param {Task} task */
async function run(task) {
  const params = field(task.request, "params", "object", {});
  const { effect, load } = find(task);
  const body = load();
  if (typeof body !== "function") {
    throw new BridgeError(
      "not_implemented",
      `the script of ${task.key} does not export it`,
    );
  }
  /** @param {ExecutionContext} [scope] */
  const call = async (scope) =>
    plain((await body(params, context(task, scope))) ?? {});
  return NEEDS_MODAL.includes(effect) ? modally(task, effect, call) : call();
}

/** @param {Task} task */
function find({ key, request }) {
  const skill = own(SKILLS, field(request, "module", "string"))?.();
  const operation = own(
    skill?.operations ?? {},
    field(request, "operation", "string"),
  );
  if (operation?.hash === field(request, "hash", "string")) return operation;
  const problem = operation
    ? `has another version of ${key}`
    : `does not have ${key}`;
  throw new BridgeError(
    "stale_contract",
    `the plug-in ${problem}; ${REINSTALL}`,
  );
}

/**
 * @template T
 * @param {Record<string, T>} table
 * @param {string} name
 */
function own(table, name) {
  return Object.keys(table).includes(name) ? table[name] : undefined;
}

/**
 * @param {Task} task
 * @param {string} effect
 * @param {(scope: ExecutionContext) => Promise<unknown>} call
 */
async function modally(task, effect, call) {
  /** @type {Promise<unknown> | undefined} */
  let outcome;
  /** @param {ExecutionContext} scope */
  const enter = async (scope) => {
    // Photoshop may have waited for another plug-in's scope to end.
    if (task.cancelled) throw cancellation(task);
    try {
      for (const { id } of CHANGES_DOCUMENT.includes(effect)
        ? Array.from(app.documents)
        : []) {
        await scope.hostControl.suspendHistory({
          documentID: id,
          name: task.key,
        });
      }
      return await call(scope);
    } catch (thrown) {
      if (!scope.isCancelled) throw thrown;
      task.askedToStop = true;
      throw new BridgeError(
        "cancelled",
        `${task.key} was cancelled in Photoshop`,
      );
    }
  };
  try {
    // A scope that returns commits each suspended history as one step. One that
    // throws would roll them back, and its error would lose its code on the way
    // out.
    await core.executeAsModal(
      async (scope) => {
        outcome = enter(scope);
        await outcome.catch(() => {});
      },
      { commandName: task.key },
    );
  } catch (/** @type {any} */ refusal) {
    if (outcome) return outcome;
    if (refusal?.number !== MODAL_IS_TAKEN) throw refusal;
    const problem = `Photoshop is in a modal state, so ${task.key} did not run`;
    throw new BridgeError("host_busy", `${problem} (${refusal.message})`);
  }
  return outcome;
}

/**
 * Give a body's second argument, which the runtime's `Context` describes.
 * @param {Task} task
 * @param {ExecutionContext} [scope]
 */
function context(task, scope) {
  return {
    /** @param {number} done */
    progress(done, message = "") {
      const fraction = Math.min(1, Math.max(0, Number(done) || 0));
      task.progress({ fraction, message: sendable(String(message)) });
      scope?.reportProgress({ value: fraction });
    },
    async checkCancelled() {
      // Messages are read on this thread, and only between turns of its event
      // loop.
      await new Promise((resume) => setTimeout(() => resume(undefined), 0));
      if (task.cancelled || scope?.isCancelled) throw cancellation(task);
    },
  };
}

/** @param {Task} task */
function cancellation(task) {
  return new BridgeError("cancelled", `${task.key} was cancelled`);
}

module.exports = { run };
