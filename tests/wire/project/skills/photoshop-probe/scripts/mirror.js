exports.mirror = async (params) => params;
