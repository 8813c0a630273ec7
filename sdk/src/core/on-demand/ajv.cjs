exports.Ajv = require("ajv").Ajv;
exports.Ajv2020 = require("ajv/dist/2020.js").Ajv2020;
