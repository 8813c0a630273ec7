import { z } from "zod";
import type { ProjectScope } from "@/lib/access/scope.ts";
import { digestFor } from "@/lib/actions/batch-book.ts";
import { findAction } from "@/lib/actions/find-action.ts";
import { loadUsage, windowKey, windowOf } from "@/lib/actions/load-usage.ts";
import { rulesInForce } from "@/lib/pawprints/agents.ts";
import { rulesThatDecided } from "@/lib/pawprints/rules.ts";
import { shortBucket } from "@/lib/search/index/describe-receipt.ts";
import { bucketOf } from "@/sdk/src/core/action/judge.ts";
import { addDecimal } from "@/sdk/src/core/policy/decimal.ts";
import type { Meter } from "@/sdk/src/core/policy/meters.ts";
import { meterKey, nameCharges } from "./meters.ts";

export const limitSchema = z.object({
  agent: z.string(),
  label: z.string(),
  per: z.array(z.string()).optional().describe("Left out when the receipt has it masked, or was erased."),
  used: z.number(),
  max: z.number(),
  window_ms: z.number().optional(),
  q: z.string().describe("The search for the receipts that make up `used`."),
});
type Limit = z.infer<typeof limitSchema>;

// What a bucket held after its last use bounds what it holds now, unless the window has been widened since.
const CANDIDATES = `
  SELECT bucket, action_id, CASE WHEN window_ms IS NULL OR window_ms >= $5::text::float8 THEN used ELSE total END AS most
  FROM limit_buckets WHERE project_id = $1 AND agent = $2 AND meter IN ($3, $8) AND at > $4::text::float8
    AND (bucket <> $6) = $7::text::boolean
  ORDER BY most DESC LIMIT $9::text::int`;

interface Candidate {
  bucket: string;
  action_id: string;
  most: number;
}

interface Gauged extends Candidate {
  agent: string;
  meter: Meter;
  since: number;
  used: number;
}

/** The fullest buckets as they stand now, under the Pawprints that are now in force. */
export async function fullestLimits(
  scope: ProjectScope,
  only: string | undefined,
  count: number,
): Promise<Limit[]> {
  const found: Gauged[] = [];
  for (const [agent, { policy }] of await rulesInForce(scope, only)) {
    for (const meter of policy.everyMeter()) found.push(...(await fullestOf(scope, agent, meter, count)));
  }
  found.sort((a, b) => b.used / b.meter.max - a.used / a.meter.max || a.bucket.localeCompare(b.bucket));
  // The file and the published Pawprint can share a bucket, and the tighter cap is the one to show.
  const distinct = found.filter((one, at) => found.findIndex(({ bucket }) => bucket === one.bucket) === at);
  return Promise.all(distinct.slice(0, count).map((gauged) => describe(scope, gauged)));
}

async function fullestOf(
  { platform: { db }, project }: ProjectScope,
  agent: string,
  meter: Meter,
  count: number,
): Promise<Gauged[]> {
  const { since } = windowOf("", meter.windowMs, Date.now());
  // Buckets from an older console are filed under the name alone, as is the one bucket of a limit with no `per`.
  const whole = bucketOf({ digest: digestFor(project.id) }, agent, JSON.stringify([meter.kind, meter.id]));
  const parameters = [
    project.id,
    agent,
    meterKey(meter),
    since,
    meter.windowMs ?? Infinity,
    whole,
    meter.per.length > 0,
    meterKey({ kind: meter.kind, id: meter.id }),
  ].map(String);
  for (let limit = count * 4; ; limit *= 8) {
    const candidates = await db.sql<Candidate>(CANDIDATES, [...parameters, String(limit)]);
    const usage = await loadUsage(
      db.sql,
      candidates.map(({ bucket }) => ({ bucket, since })),
    );
    const fullest = candidates
      .map((row) => ({ ...row, agent, meter, since, used: usage.get(windowKey({ ...row, since })) ?? 0 }))
      .filter(({ used }) => used > 0)
      .sort((a, b) => b.used - a.used)
      .slice(0, count);
    if ((candidates[limit - 1]?.most ?? 0) <= (fullest[count - 1]?.used ?? 0)) return fullest;
  }
}

async function describe(scope: ProjectScope, gauged: Gauged): Promise<Limit> {
  const { platform, project } = scope;
  const { agent, meter, bucket, since, used } = gauged;
  const action = await findAction(scope, gauged.action_id);
  const rules = await rulesThatDecided(platform, project.id, action);
  const charges = rules ? nameCharges(project.id, action, rules) : [];
  const q = [
    `bucket:${shortBucket(bucket)}`,
    since > 0 && `counted>${since}`,
    !meter.countFailed && "-status:failed",
  ];
  return {
    agent,
    label: meter.label,
    per: meter.per.length === 0 ? [] : charges.find((charge) => charge.bucket === bucket)?.per,
    used: addDecimal(used, 0),
    max: meter.max,
    window_ms: meter.windowMs,
    q: q.filter(Boolean).join(" "),
  };
}
