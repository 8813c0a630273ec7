import { existsSync } from "node:fs";
import { fail } from "./steps.mjs";

// It builds nothing: that could replace files under the running console.
const command = new URL("../dist/reset-password.js", import.meta.url);
if (!existsSync(command)) fail("The console isn't built yet. Run `npm start` first.");
await import(command.href);
