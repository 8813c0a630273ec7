// Apart from the other libraries, since the hook needs this one for most calls and carries it inside.
let unbash;
exports.loadUnbash = () => (unbash ??= require("./unbash.cjs"));
