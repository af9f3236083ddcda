exports.edition = async () => ({ word: "first" });
