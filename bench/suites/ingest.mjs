// Python Pawly's events through HTTP, beside inserting the rows that they became. BENCH_EVENTS sets how many.
import { Agent, request } from "node:http";
import { json } from "node:stream/consumers";
import { onEachDatabase } from "../console.mjs";
import { printTable, rate } from "../measure.mjs";

const EVENTS = Number(process.env.BENCH_EVENTS ?? 50_000);
const WAYS = [
  { size: 1, callers: 1, events: EVENTS / 25 },
  { size: 1, callers: 32, events: EVENTS / 5 },
  { size: 500, callers: 2, events: EVENTS },
];
const WARM_UP = 2_000;
const OUTCOMES = ["completed", "completed", "completed", "failed", "needs_review", "blocked"];
const GOALS = ["refund the damaged order", "reply about the late parcel", "change the delivery address"];

let made = 0;
function event() {
  const n = made++;
  const order_id = `#W${(n * 7_919) % 10_000_000}`;
  const args = {
    objective: `${GOALS[n % 3]} ${order_id}`,
    order_id,
    amount: (n % 9_973) / 20,
    item_ids: [`${n * 31}`],
  };
  const action = { name: ["issue_refund", "safe_reply", "change_address"][n % 3], arguments: args };
  return {
    event_id: `event-${2 * n + 2}`,
    decision_id: `event-${2 * n + 1}`,
    timestamp: new Date().toISOString(),
    event_type: "governed-execution",
    outcome: OUTCOMES[n % OUTCOMES.length],
    agent_id: "support-worker",
    action,
    executed_action: action,
    risk_score: (n % 100) / 100,
    request_id: null,
    metadata: { reason_codes: [], policy_references: [], execution_result_ref: null },
  };
}

async function overHttp({ apiUrl, apiKey }, { size, callers, events }) {
  const body = () => JSON.stringify(size === 1 ? event() : Array.from({ length: size }, event));
  const bodies = Array.from({ length: events / size }, body);
  const options = {
    method: "POST",
    agent: new Agent({ keepAlive: true }),
    headers: { authorization: `Bearer ${apiKey}` },
  };
  const post = async (n) => {
    const answer = await new Promise((resolve, reject) =>
      request(`${apiUrl}/v1/actions:ingest`, options, resolve).on("error", reject).end(bodies[n]),
    ).then(json);
    if (answer.accepted !== size) throw new Error(JSON.stringify(answer));
  };
  return size * (await rate(bodies.length, callers, post).finally(() => options.agent.destroy()));
}

async function measure({ cloud, projectId, settle, whileStopped }) {
  const rows = [];
  for (const way of WAYS) {
    const { size, callers, events } = way;
    await overHttp(cloud, { ...way, callers: 32, events: WARM_UP });
    const http = await overHttp(cloud, way);
    await settle();
    const direct = Number(await whileStopped("bench/insert-directly.ts", projectId, events, size, callers));
    rows.push({
      "events a request": size,
      callers,
      "HTTP, /s": http,
      "direct, /s": direct,
      share: http / direct,
    });
  }
  return rows;
}

export default async function ingest() {
  const rows = await onEachDatabase(measure, { PAWLY_RATE_LIMIT: "1000000" });
  printTable("Ingest, beside inserting the same rows with as many to a statement", rows);
}
