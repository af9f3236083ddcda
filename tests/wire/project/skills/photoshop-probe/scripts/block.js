const { exists } = require("./exists.js");

exports.block = async ({ file }) => {
  while (!exists(file));
  return { released: true };
};
