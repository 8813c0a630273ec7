import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Client as ModernClient } from "@modelcontextprotocol/client";
import { StdioClientTransport as ModernStdio } from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { onTestFinished, vi } from "vitest";
import { SDK } from "../cli/support.ts";
import { folderWith } from "../skills/support.ts";

const official = (name: string) => join(SDK, `../node_modules/@modelcontextprotocol/${name}/dist/index.js`);
export const FILESYSTEM = ["--", process.execPath, official("server-filesystem"), "."];
export const EVERYTHING = ["--", process.execPath, official("server-everything")];
export const SCRIPTED = ["--", process.execPath, join(import.meta.dirname, "scripted-server.mjs")];
export const MODERN = ["--", process.execPath, join(import.meta.dirname, "modern-server.mjs"), "stdio"];

export const ALLOW_ALL = "id: tools\ndefault: auto";
export const SECRET = `sk_live_${"a1B2".repeat(6)}`;
const INFO = { name: "test", version: "1" };

export const textOf = (result) => result.content.map(({ text }) => text ?? "").join("\n");

/** The built command, in a folder and with a home of their own. */
export function gatewayWith(pawprint = ALLOW_ALL, moreEnv = {}, files = {}) {
  const cwd = folderWith({ "pawprint.yaml": pawprint, ...files });
  const env = { PATH: process.env.PATH ?? "", HOME: folderWith(), ...moreEnv };
  const launch = (words: string[]) => ({
    command: process.execPath,
    args: [
      join(SDK, "dist/cli.js"),
      "mcp",
      ...(words.includes("--managed") ? [] : ["--pawprint", "pawprint.yaml"]),
      ...words,
    ],
    cwd,
    env,
    stderr: "ignore" as const,
  });

  async function connect(words: string[], client = new Client(INFO)) {
    onTestFinished(() => client.close());
    await client.connect(new StdioClientTransport(launch(words)));
    return client;
  }

  async function connectModern(words: string[], mode: "auto" | { pin: string } = { pin: "2026-07-28" }) {
    const client = new ModernClient(INFO, {
      versionNegotiation: { mode },
      capabilities: { elicitation: {} },
    });
    client.setRequestHandler("elicitation/create", () => ({ action: "accept", content: { sure: true } }));
    onTestFinished(() => client.close());
    await client.connect(new ModernStdio(launch(words)));
    return client;
  }

  /** For what no client would send. */
  function start(words = SCRIPTED) {
    const child = spawn(process.execPath, launch(words).args, { cwd, env });
    const closed = once(child, "close");
    onTestFinished(async () => void (child.kill(), await closed));
    const output = { lines: [] as string[], stderr: "" };
    createInterface(child.stdout).on("line", (line) => output.lines.push(line));
    child.stderr.on("data", (text) => (output.stderr += text));
    const send = (message: string | object) =>
      child.stdin.write(`${typeof message === "string" ? message : JSON.stringify(message)}\n`);
    const lineWith = (part: string) =>
      vi.waitUntil(() => output.lines.find((line) => line.includes(part)), { timeout: 20_000, interval: 5 });
    const answer = async (id: number) => JSON.parse(await lineWith(`"id":${id},`));
    const call = (id: number, name: string, args = {}, more = {}) =>
      send({ jsonrpc: "2.0", id, method: "tools/call", params: { name, arguments: args, ...more } });
    return { child, closed, output, send, lineWith, answer, call };
  }

  const audit = () => readFileSync(join(env.HOME, ".pawly/mcp/tools.jsonl"), "utf8");
  /** Each action's tool and last status. */
  const endings = () => {
    const events = audit()
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    return [...new Map(events.map((each) => [each.action_id, `${each.capability} ${each.status}`])).values()];
  };
  return { cwd, env, connect, connectModern, start, audit, endings };
}

export async function listen(handler: RequestListener) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`, stop };
}
