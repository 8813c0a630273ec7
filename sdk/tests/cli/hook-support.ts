// The tool calls in these tests are text that the hook is shown. Nothing runs them.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { codingTemplate } from "../../src/core/templates/coding.ts";
import { folderWith } from "../skills/support.ts";
import { SDK } from "./support.ts";

export const PAWLY = `'${process.execPath}' '${join(SDK, "dist/bin.cjs")}'`;

/** A project and a home of their own, with the built command. */
export function claudeCode(pawprint = codingTemplate("coder"), files = {}, moreEnv = {}) {
  const project = folderWith({ "pawprint.yaml": pawprint, ...files });
  const home = folderWith();
  const env = { PATH: process.env.PATH, HOME: home, CLAUDE_PROJECT_DIR: project, ...moreEnv };

  /** With no input, standard input stays open. */
  async function sh(command: string, input?: string) {
    const child = spawn("sh", ["-c", command], { cwd: project, env });
    child.stdin.on("error", () => {});
    if (input !== undefined) child.stdin.end(input);
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    return { status, stdout, stderr };
  }
  const event = (tool_name: string, tool_input: object, more = {}) =>
    JSON.stringify({
      session_id: "s1",
      cwd: project,
      hook_event_name: "PreToolUse",
      tool_name,
      tool_input,
      tool_use_id: "t1",
      ...more,
    });

  async function hook(tool: string, input: object, options = "", more = {}) {
    const { status, stdout, stderr } = await sh(
      `${PAWLY} hook claude-code --pawprint pawprint.yaml ${options}`,
      event(tool, input, more),
    );
    const output = stdout ? JSON.parse(stdout).hookSpecificOutput : {};
    const answer = status === 0 ? (output.permissionDecision ?? "pass") : `exit ${status}`;
    return { answer, reason: output.permissionDecisionReason ?? stderr, output };
  }
  const records = (agent = "coder") =>
    readFileSync(join(home, ".pawly/hook", `${agent}.jsonl`), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  return { project, home, sh, event, hook, records };
}
