#!/usr/bin/env node
import { launchHook } from "./hook/launch.ts";

// Claude Code starts the hook for every tool call, so it loads nothing of the other commands.
const [name, action, ...rest] = process.argv.slice(2);
if (name === "hook" && action === "claude-code" && !rest.includes("--help")) launchHook(rest);
else await import("./main.ts");
