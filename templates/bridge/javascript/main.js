// Runs operations inside Photoshop for dcc-skills.

const { app } = require("photoshop");
const { entrypoints } = require("uxp");
const { relayFile } = require("./installed.js");
const { Link } = require("./link.js");

const link = new Link(relayFile);

entrypoints.setup({
  plugin: { create: () => {}, destroy: () => link.stop() },
  commands: { status: () => app.showAlert(`dcc-skills: ${link.state}`) },
});
link.dial();
