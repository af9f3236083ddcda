// Errors, the fields of a request, and what a frame can carry.

const limits = require("./limits.js");

/** @typedef {Record<string, unknown>} Frame */

const PROTOCOL = 1;
// With the `u` flag, a whole pair is one character outside this range.
const LONE_SURROGATES = /[\ud800-\udfff]/gu;

class BridgeError extends Error {
  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }

  toJSON() {
    return { code: this.code, message: sendable(this.message) };
  }
}

/**
 * Give the answer for anything that was thrown.
 * @param {any} thrown
 */
function failure(thrown) {
  try {
    if (thrown instanceof BridgeError) return thrown;
    const code = thrown?.operationCode;
    if (limits.CODES.includes(code))
      return new BridgeError(code, thrown.message);
    if (code)
      return new BridgeError("operation_failed", `${code}: ${thrown.message}`);
    console.error(thrown?.stack ?? thrown);
    // Photoshop also rejects with strings, and with plain objects.
    const text = thrown?.message
      ? `${thrown.name ?? "Error"}: ${thrown.message}`
      : thrown;
    return new BridgeError("host_error", String(text));
  } catch {
    return new BridgeError(
      "host_error",
      "the body threw a value that cannot be read",
    );
  }
}

/**
 * Give text that always fits a frame, whatever a body put in it.
 * @param {string} text
 */
function sendable(text) {
  return text.slice(0, limits.MESSAGE_CHARACTERS).replace(LONE_SURROGATES, "?");
}

/**
 * Refuse what `JSON.parse` reads, though no answer could hold it.
 * @param {Frame} request
 */
function requireUsable(request) {
  /** @param {string} flaw */
  const refusal = (flaw) =>
    new BridgeError("invalid_params", `the request holds ${flaw}`);
  /** @type {unknown[]} */
  const values = [request];
  while (values.length > 0) {
    const value = values.pop();
    if (typeof value === "number" && !Number.isFinite(value))
      throw refusal("a number that is too large");
    if (typeof value === "string" && value.search(LONE_SURROGATES) >= 0)
      throw refusal("half of a surrogate pair");
    if (Array.isArray(value)) for (const item of value) values.push(item);
    else if (value && typeof value === "object")
      for (const entry of Object.entries(value)) values.push(...entry);
  }
}

/**
 * Give a field of a request. Null means absent.
 * @template {keyof Kinds} Kind
 * @param {Frame} request
 * @param {string} name
 * @param {Kind} kind
 * @param {Kinds[Kind]} [fallback]
 * @returns {Kinds[Kind]}
 */
function field(request, name, kind, fallback) {
  const value = request[name] ?? fallback;
  if (typeof value !== kind || Array.isArray(value)) {
    const article = kind === "object" ? "an" : "a";
    throw new BridgeError(
      "invalid_params",
      `\`${name}\` must be ${article} ${kind}`,
    );
  }
  return /** @type {Kinds[Kind]} */ (value);
}

/** @typedef {{string: string, number: number, boolean: boolean, object: Frame}} Kinds */

module.exports = {
  BridgeError,
  LONE_SURROGATES,
  PROTOCOL,
  failure,
  field,
  requireUsable,
  sendable,
};
