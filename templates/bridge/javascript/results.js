// Turns what a body returns into JSON values. `JSON.stringify` alone would send
// NaN as null and a Map as {}.

const limits = require("./limits.js");
const { BridgeError, LONE_SURROGATES } = require("./wire.js");

/**
 * @param {any} value
 * @param {string} place
 * @param {number} depth
 * @returns {unknown}
 */
function plain(value, place = "result", depth = 0) {
  if (value === null || value === undefined) return null;
  if (typeof value === "boolean" || Number.isFinite(value)) return value;
  if (typeof value === "string") {
    if (value.search(LONE_SURROGATES) < 0) return value;
    throw refusal(`${place} holds half of a surrogate pair`);
  }
  if (typeof value !== "object") {
    throw refusal(
      `${place} is ${typeof value === "number" ? value : `a ${typeof value}`}`,
    );
  }
  if (depth === limits.RESULT_DEPTH) {
    throw refusal(`it contains itself, or is over ${depth} levels deep`);
  }
  if (typeof value.toJSON === "function")
    return plain(value.toJSON(), place, depth + 1);
  if (typeof value.then === "function")
    throw refusal(`${place} is a promise; await it`);
  if (Symbol.iterator in value && !(value instanceof Map)) {
    return Array.from(value, (item, index) =>
      plain(item, `${place}[${index}]`, depth + 1),
    );
  }
  const entries =
    value instanceof Map ? Array.from(value) : Object.entries(value);
  return Object.fromEntries(
    entries
      .filter(([, item]) => item !== undefined)
      .map(([key, item]) => [
        plain(String(key), `a key of ${place}`),
        plain(item, `${place}.${key}`, depth + 1),
      ]),
  );
}

/**
 * Give a frame's size, or refuse one that is over the limit.
 * @param {object} frame
 */
function measure(frame) {
  const text = JSON.stringify(frame);
  // UXP has no TextEncoder.
  let bytes = text.length;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    if (unit >= 0x80)
      bytes += unit < 0x800 || (unit & 0xf800) === 0xd800 ? 1 : 2;
  }
  if (bytes > limits.FRAME) {
    const problem = `the result has ${bytes} bytes, over the limit of ${limits.FRAME}`;
    throw new BridgeError("invalid_result", problem);
  }
  return bytes;
}

/** @param {string} cause */
function refusal(cause) {
  return new BridgeError(
    "invalid_result",
    `the result cannot be sent as JSON: ${cause}`,
  );
}

module.exports = { measure, plain };
