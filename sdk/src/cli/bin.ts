#!/usr/bin/env node
// Built as CommonJS. Claude Code starts the hook for every tool call, so that loads neither the other commands nor
// Node's loader of ES modules.
import { isHookCall, launchHook } from "./hook/launch.ts";

const [name, ...parameters] = process.argv.slice(2);
if (name === "hook" && isHookCall(parameters)) void launchHook(parameters, __dirname);
else void import("./main.ts");
