const fs = require("fs");

exports.appendLine = async ({ file, text }) => {
  fs.writeFileSync(file, `${text}\n`, { encoding: "utf-8", flag: "a" });
  // A plug-in has no other.
  return { main_thread: true };
};
