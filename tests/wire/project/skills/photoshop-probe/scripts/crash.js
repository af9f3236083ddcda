exports.crash = async ({ text }) => {
  throw new Error(text);
};
