// What each method of the wire does, for the clients of one relay.

const { Job, Request } = require("./tasks.js");
const { BridgeError, failure, field, requireUsable } = require("./wire.js");

/** @import { Task } from "./tasks.js" */
/** @import { Frame } from "./wire.js" */
/** @import { Work } from "./work.js" */

class Session {
  /**
   * @param {string} id
   * @param {Work} work
   * @param {(message: Frame) => void} send
   */
  constructor(id, work, send) {
    this.id = id;
    this.work = work;
    this.send = send;
    this.jobCount = 0;
  }

  /** @param {{client: unknown, frame: Frame, closed?: boolean}} message */
  receive({ client, frame: request, closed }) {
    if (closed) {
      this.work.cancel((task) => isFrom(task, client));
      return;
    }
    // The reply outlives the request, and must not keep its parameters.
    const { id } = request;
    /** @param {Frame} frame */
    const reply = (frame) => this.send({ client, frame: { id, ...frame } });
    try {
      const result = this.handle(request, client, reply);
      if (result) reply({ result });
    } catch (thrown) {
      reply({ error: failure(thrown) });
    }
  }

  /**
   * Give the result, unless the request now waits in the queue.
   * @param {Frame} request
   * @param {unknown} client
   * @param {(frame: Frame) => void} reply
   */
  handle(request, client, reply) {
    requireUsable(request);
    const { work } = this;
    const method = field(request, "method", "string");
    switch (method) {
      case "status":
        return work.status();
      case "cancel": {
        const call = field(request, "call", "number");
        work.cancel((task) => isFrom(task, client) && task.id === call);
        return {};
      }
      case "job_status":
        return work.jobs.find(field(request, "job", "string")).report;
      case "job_cancel": {
        const job = work.jobs.find(field(request, "job", "string"));
        work.cancel((task) => task === job);
        return job.report;
      }
      case "documents":
        work.submit(new Request(request, client, reply));
        return undefined;
      case "call": {
        if (!field(request, "job", "boolean", false)) {
          work.submit(new Request(request, client, reply));
          return undefined;
        }
        const job = new Job(request, `${this.id}.${++this.jobCount}`);
        work.submit(job);
        return { job_id: job.id };
      }
      default:
        throw new BridgeError(
          "unsupported",
          `the bridge has no method \`${method}\``,
        );
    }
  }

  end() {
    this.work.cancel(() => true);
  }
}

/**
 * @param {Task} task
 * @param {unknown} client
 */
function isFrom(task, client) {
  return task instanceof Request && task.client === client;
}

module.exports = { Session };
