exports.filler = async ({ size }) => ({ text: "x".repeat(size) });
