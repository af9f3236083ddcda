const fs = require("fs");

exports.exists = (file) => {
  try {
    return Boolean(fs.lstatSync(file));
  } catch {
    return false;
  }
};
