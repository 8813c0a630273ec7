import { buildAll } from "./steps.mjs";

await buildAll({ tools: true });
