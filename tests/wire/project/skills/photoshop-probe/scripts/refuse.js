const skill = require("./_photoshop_probe.js");

exports.refuse = async ({ text, code }) => {
  throw new skill.OperationError(text, code);
};
