import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { printTable, scratchFolder, sideBySide } from "../measure.mjs";

const CLI = join(import.meta.dirname, "../../sdk/dist/bin.cjs");
const ROUNDS = 31;

export default async function hookSuite() {
  const cwd = scratchFolder();
  const env = { PATH: process.env.PATH, HOME: scratchFolder(), CLAUDE_PROJECT_DIR: cwd };
  const timed = (command, input = "", expected = "") => {
    const began = performance.now();
    const { status, stdout, stderr } = spawnSync("sh", ["-c", command], {
      cwd,
      env,
      input,
      encoding: "utf8",
    });
    if (status !== 0 || !stdout.includes(expected)) throw new Error(`${command} failed: ${stderr}`);
    return performance.now() - began;
  };
  const pawly = `"${process.execPath}" "${CLI}"`;
  timed(`${pawly} init coding.yaml --template coding && ${pawly} hook install --pawprint coding.yaml`);
  const settings = JSON.parse(readFileSync(join(cwd, ".claude/settings.local.json"), "utf8"));
  const { command } = settings.hooks.PreToolUse[0].hooks[0];
  const call = (tool_name, tool_input) => JSON.stringify({ session_id: "bench", cwd, tool_name, tool_input });

  const times = await sideBySide(
    {
      "bare node": () => timed(`"${process.execPath}" -e ""`),
      "Read, passed": () => timed(command, call("Read", { file_path: join(cwd, "a.ts") })),
      "Bash, passed": () => timed(command, call("Bash", { command: "cd src && npm test | tail -5" })),
      "Bash, asked": () => timed(command, call("Bash", { command: "git push -f" }), '"ask"'),
    },
    ROUNDS,
  );
  printTable(
    "The installed hook with the coding template, from start to exit (target: 2.5 times a bare node or less)",
    Object.entries(times).map(([what, ms]) => ({ what, ms, "÷ bare node": ms / times["bare node"] })),
  );
}
