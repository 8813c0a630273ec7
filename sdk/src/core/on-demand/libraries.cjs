// These two are half of what `import "pawly"` would load, and many Pawprints need neither. Decisions are
// synchronous, and `require` is the one synchronous load that Node and every bundler follow.
exports.loadAjv = () => require("./ajv.cjs");
exports.loadRe2 = () => require("re2js");
