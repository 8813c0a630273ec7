import { writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { AuditService, parsePawprint, Pawly } from "../../src/index.ts";
import { offsetBefore } from "../../src/runtime/audit/read-events.ts";
import { eventsIn, scratchPath } from "./support.ts";

const HOUR_MS = 3_600_000;

function agent(path, limit) {
  const pawprint = parsePawprint(
    `{ id: a, default: auto, limits: [{ name: n, capability: ping, ${limit} }] }`,
  );
  return new Pawly(pawprint, { audit: AuditService.local(path) }).wrap("ping", () => "ran");
}

it("reads only the end of an old audit file, and still counts all that is in the window", async () => {
  const [sample, path] = [scratchPath("one.jsonl"), scratchPath("old.jsonl")];
  await agent(sample, "max: 1, window: 1h")({});
  const [started] = eventsIn(sample);
  // One call an hour, the last of them half an hour ago.
  const text = Array.from({ length: 1_000 }, (_, index) => {
    const at = Date.now() - (999.5 - index) * HOUR_MS;
    const data = { ...started.data, charges: started.data.charges.map((charge) => ({ ...charge, at })) };
    return `${JSON.stringify({ ...started, action_id: `act_${index}`, at: new Date(at).toISOString(), data })}\n`;
  }).join("");
  writeFileSync(path, text);
  expect(offsetBefore(path, text.length, Date.now() - 24 * HOUR_MS)).toBeGreaterThan(text.length * 0.8);

  const ping = agent(path, "max: 241, window: 240h");
  expect(await ping({})).toBe("ran");
  await expect(ping({})).rejects.toThrow(/allows 241/);
});
