const { forEachChild, parse } = require("unbash");

module.exports = { forEachChild, parse };
