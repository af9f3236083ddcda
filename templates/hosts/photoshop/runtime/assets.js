// Counts an open document, or a file.

const { app, constants, core } = require("photoshop");
const { host } = require("uxp");
const damage = require("./damage.js");
const { explained, fs, withScratchFile } = require("./files.js");

/** @import { Document } from "photoshop/dom/Document" */
/** @import { Layer } from "photoshop/dom/Layer" */
/** @import { SceneStats } from "./operation.js" */

const NOTE =
  "An image document: its top-level layers are the objects, and it has no geometry.";

/**
 * Count a file, and leave the open documents and the active one as they were.
 * @param {string} path
 * @param {string} format
 * @returns {Promise<SceneStats>}
 */
function inspect(path, format) {
  return explained(`cannot read ${path}`, async () => {
    await damage.check(path, format);
    // Photoshop opens a file once. Asked for one that is open, it gives that
    // document with its unsaved edits.
    return withScratchFile(format, async (url, entry) => {
      await fs.copyFile(path, url, 0);
      return countAndClose(entry);
    });
  });
}

/** @param {any} entry */
function countAndClose(entry) {
  return core.executeAsModal(
    async (scope) => {
      const active = app.activeDocument;
      const copy = await app.open(entry);
      // Once the user has cancelled, only Photoshop itself can close it.
      await scope.hostControl.registerAutoCloseDocument(copy.id);
      try {
        return sceneStats(copy);
      } finally {
        if (!scope.isCancelled) {
          await scope.hostControl.unregisterAutoCloseDocument(copy.id);
          await copy.close(constants.SaveOptions.DONOTSAVECHANGES);
          if (active) app.activeDocument = active;
        }
      }
    },
    { commandName: "Inspect a file" },
  );
}

/**
 * @param {Document} document
 * @returns {SceneStats}
 */
function sceneStats(document) {
  return {
    object_count: document.layers.length,
    vertex_count: 0,
    has_mesh: false,
    extra: {
      counted_by: `Photoshop ${host.version}`,
      note: NOTE,
      total_object_count: allLayers(document).length,
      width: document.width,
      height: document.height,
    },
  };
}

/**
 * List layers from the top down, each group before its contents.
 * @param {Document | Layer} owner
 * @returns {Layer[]}
 */
function allLayers(owner) {
  return Array.from(owner.layers ?? []).flatMap((layer) => [
    layer,
    ...allLayers(layer),
  ]);
}

module.exports = { allLayers, inspect, sceneStats };
