// The jobs that a client can still ask about.

const limits = require("./limits.js");
const { BridgeError } = require("./wire.js");

/** @import { Job } from "./tasks.js" */

class Jobs {
  constructor() {
    /** @type {Map<string, Job>} */
    this.known = new Map();
    /** @type {Job[]} */
    this.finished = [];
  }

  /** @param {Job} job */
  add(job) {
    this.known.set(job.id, job);
  }

  /** @param {string} id */
  find(id) {
    const job = this.known.get(id);
    if (job) return job;
    const kept = `it keeps the last ${limits.FINISHED_JOBS} that finished`;
    throw new BridgeError(
      "invalid_params",
      `this session has no job ${id}; ${kept}`,
    );
  }

  /** @param {Job} job */
  retire(job) {
    this.finished.push(job);
    while (
      this.finished.length > limits.FINISHED_JOBS ||
      this.finished.reduce((sum, { size }) => sum + size, 0) >
        limits.FINISHED_JOB_BYTES
    ) {
      const [oldest] = this.finished.splice(0, 1);
      this.known.delete(oldest.id);
    }
  }
}

module.exports = { Jobs };
