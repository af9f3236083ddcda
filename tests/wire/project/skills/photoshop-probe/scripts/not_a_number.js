exports.notANumber = async ({ infinite }) => ({
  value: infinite ? Infinity : NaN,
});
