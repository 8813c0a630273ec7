// The API in a process of its own, for tests that kill it.
import { readConfig } from "@/lib/platform/config.ts";
import { startConsole } from "@/server/console.ts";

const { platform } = await startConsole({ config: readConfig(process.env), root: process.cwd() });
console.log(platform.localUrl);
