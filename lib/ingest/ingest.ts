import { requireAgent, type AgentScope, type Operation } from "@/lib/access/scope.ts";
import { isErrorCode, refuse } from "@/lib/platform/errors.ts";
import { requireParsable } from "@/lib/platform/json-weight.ts";
import { roomForBody } from "@/lib/platform/memory-budget.ts";
import type { Upload } from "@/lib/platform/transfer.ts";
import type { Intake } from "@/sdk/src/core/audit/intake.ts";
import { LineSplitter } from "@/sdk/src/core/audit/lines.ts";
import { parsePythonJson } from "@/sdk/src/core/audit/python-json.ts";
import type { Json } from "@/sdk/src/core/json.ts";
import { MAX_BODY_BYTES } from "@/sdk/src/core/protocol/limits.ts";
import { Receiver, type Place } from "./receiver.ts";

/** Far more than 8 MB of real events. */
const MOST_EVENTS = 50_000;

const utf8 = new TextDecoder();

async function ingest(scope: AgentScope, { body }: Upload): Promise<Intake> {
  const bytes = await readWhole(body);
  const weight = requireParsable(bytes, "The request's body");
  const release = await roomForBody(scope.projectId, weight);
  return takeEvents(scope, bytes).finally(release);
}

async function takeEvents(scope: AgentScope, bytes: Buffer): Promise<Intake> {
  // A sender can hold its body back until after its key has ended.
  await scope.recheck();
  const { platform, projectId } = scope;
  const receiver = new Receiver({ platform, projectId, source: "agent" }, (agent) =>
    requireAgent(scope, agent),
  );

  const whole = parsePythonJson(utf8.decode(bytes));
  const count = Array.isArray(whole) ? whole.length : 1;
  const lines = whole === undefined ? linesOf(bytes) : [];
  if (Math.max(count, lines.length) > MOST_EVENTS)
    refuse("body_too_large", `A batch holds ${MOST_EVENTS.toLocaleString("en")} events at most.`);
  const items: [Place, Json | undefined][] =
    whole === undefined
      ? lines.map(({ line, text = "" }) => [{ line }, parsePythonJson(text)])
      : (Array.isArray(whole) ? whole : [whole]).map((value, index) => [{ index }, value]);
  if (whole === undefined && items.every(([, value]) => value === undefined))
    refuse("invalid_json", "The body is not an event, an array of events, or events as JSON Lines.");

  for (const [place, value] of items)
    if (receiver.add(place, value, bytes.length / items.length)) await receiver.flush();
  await receiver.flush();

  // The Python client reads only the status.
  const [problem] = receiver.intake.problems;
  if (problem && whole !== undefined && !Array.isArray(whole))
    refuse(isErrorCode(problem.code) ? problem.code : "invalid_request", problem.message);
  return receiver.intake;
}

/** Each event names its own agent, so a pinned key is held to it event by event. */
export const ingestEvents: Operation<AgentScope, Upload, Intake> = Object.assign(ingest, {
  access: "agent" as const,
});

function linesOf(bytes: Uint8Array): ReturnType<LineSplitter["end"]> {
  const splitter = new LineSplitter();
  return splitter.push(bytes).concat(splitter.end());
}

async function readWhole(body: Upload["body"]): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body) {
    if ((size += chunk.length) > MAX_BODY_BYTES)
      refuse("body_too_large", "The request's body is over the limit of 8 MB.");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
