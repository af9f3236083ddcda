// Tells the documents that the person opened from those that an agent did, by
// what is open before and after each call.

const { app } = require("photoshop");

// A new document's path is no file's, and a cloud document's is an identifier.
const ABSOLUTE_PATH = /^([a-z]:)?[/\\]/i;

class Documents {
  constructor() {
    /** @type {Set<string>} */
    this.open = new Set();
    /** @type {Set<string>} */
    this.byPerson = new Set();
    /** Whether an agent's call has run since Photoshop last said what is open. */
    this.agentActed = false;
  }

  report() {
    this.look();
    return {
      open: Array.from(this.open).sort(),
      by_person: Array.from(this.byPerson).sort(),
    };
  }

  /**
   * @param {boolean} isPersons
   * @param {() => Promise<unknown>} run
   */
  async duringCall(isPersons, run) {
    this.tryToLook();
    if (!isPersons) this.agentActed = true;
    try {
      return await run();
    } finally {
      this.tryToLook();
    }
  }

  tryToLook() {
    try {
      this.look();
    } catch {
      // That must not fail the call, or hide its result.
    }
  }

  look() {
    const now = new Set(
      Array.from(app.documents)
        .filter((each) => !each.cloudDocument && ABSOLUTE_PATH.test(each.path))
        .map((each) => each.path),
    );
    if (!this.agentActed) {
      for (const path of this.open)
        if (!now.has(path)) this.byPerson.delete(path);
      for (const path of now) if (!this.open.has(path)) this.byPerson.add(path);
    }
    this.open = now;
    this.agentActed = false;
  }
}

module.exports = { Documents };
