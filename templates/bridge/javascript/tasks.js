// Work for the queue: a request that a client waits for, or a job.

const limits = require("./limits.js");
const { measure } = require("./results.js");
const { field } = require("./wire.js");

/** @import { BridgeError, Frame } from "./wire.js" */
/** @typedef {{fraction: number, message: string}} Progress */
/** @typedef {Request | Job} Task */

class Call {
  /** @param {Frame} request */
  constructor(request) {
    this.asksForDocuments = request.method === "documents";
    this.key = this.asksForDocuments
      ? "documents"
      : field(request, "key", "string");
    this.request = request;
    this.deadline = Infinity;
    this.askedToStop = false;
  }

  get cancelled() {
    return this.askedToStop || Date.now() >= this.deadline;
  }
}

class Request extends Call {
  /**
   * @param {Frame} request
   * @param {unknown} client
   * @param {(frame: Frame) => void} reply
   */
  constructor(request, client, reply) {
    super(request);
    this.client = client;
    this.id = request.id;
    this.deadline = field(request, "deadline", "number") * 1000;
    this.reply = reply;
    this.quietUntil = 0;
    /** @type {number | undefined} */
    this.heldBack = undefined;
  }

  begin() {
    this.reply({ started: true });
  }

  /** @param {Progress} progress */
  progress(progress) {
    if (this.quietUntil === Infinity) return;
    clearTimeout(this.heldBack);
    const wait = this.quietUntil - Date.now();
    if (wait > 0) {
      // The last report before a long step must not be lost.
      this.heldBack = setTimeout(() => this.progress(progress), wait);
      return;
    }
    this.quietUntil = Date.now() + limits.PROGRESS_INTERVAL;
    this.reply({ progress });
  }

  /** @param {unknown} result */
  succeed(result) {
    measure({ id: this.id, result });
    this.quietUntil = Infinity;
    this.reply({ result });
  }

  /** @param {BridgeError} error */
  fail(error) {
    this.quietUntil = Infinity;
    this.reply({ error });
  }
}

class Job extends Call {
  /**
   * @param {Frame} request
   * @param {string} id
   */
  constructor(request, id) {
    super(request);
    this.id = id;
    this.timeout = field(request, "timeout_secs", "number", Infinity) * 1000;
    this.size = 0;
    /** @type {Frame} */
    this.report = { job_id: id, key: this.key, state: "queued" };
  }

  begin() {
    this.deadline = Date.now() + this.timeout;
    this.report.state = "running";
  }

  /** @param {Progress} progress */
  progress(progress) {
    if (this.report.state === "running") this.report.progress = progress;
  }

  /** @param {unknown} result */
  succeed(result) {
    const report = { ...this.report, state: "succeeded", result };
    this.size = measure({ id: Number.MIN_SAFE_INTEGER, result: report });
    this.report = report;
  }

  /** @param {BridgeError} error */
  fail(error) {
    const state = error.code === "cancelled" ? "cancelled" : "failed";
    this.report = { ...this.report, state, error: error.toJSON() };
  }
}

module.exports = { Job, Request };
