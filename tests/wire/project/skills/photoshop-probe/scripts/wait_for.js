const { exists } = require("./exists.js");

exports.waitFor = async ({ file, reports = 0 }, context) => {
  for (let step = 1; step <= reports; step++) {
    context.progress(step / reports, `step ${step}`);
  }
  while (!exists(file)) await context.checkCancelled();
  return { released: true };
};
