// What a body is given, and how it fails.

/**
 * A body's second argument.
 * @typedef {object} Context
 * @property {(fraction: number, message?: string) => void} progress
 *   Report how far the work has come, from 0 to 1.
 * @property {() => Promise<void>} checkCancelled
 *   Await this in a long body. It lets the bridge read its messages, and ends
 *   the call if its caller or Photoshop's user has asked for that.
 */

/**
 * @typedef {object} SceneStats
 * @property {number} object_count
 * @property {number} vertex_count
 * @property {boolean} has_mesh
 * @property {Record<string, unknown>} [extra]
 */

/**
 * Thrown by a body that refuses a call. The caller gets the message and the
 * code.
 */
class OperationError extends Error {
  /** @param {string} message */
  constructor(message, code = "operation_failed") {
    super(message);
    this.name = "OperationError";
    // Found by name, since each skill has its own copy of this class.
    this.operationCode = code;
  }
}

module.exports = { OperationError };
