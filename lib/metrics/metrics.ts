import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from "prom-client";
import type { Database } from "@/lib/db/database.ts";

export interface Metrics {
  registry: Registry;
  requests: Histogram<"method" | "route" | "status">;
  open: Gauge;
  commits: Histogram;
  events: Counter<"type">;
  jobFailures: Counter<"job">;
}

const SECONDS = [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 30];

const WAITING =
  "SELECT project_id, waits, count(*)::int AS count FROM reviews WHERE waits IS NOT NULL GROUP BY 1, 2";

export function createMetrics({ sql }: Database): Metrics {
  const registry = new Registry();
  const named = (name: string, help: string): { name: string; help: string; registers: Registry[] } => ({
    name: `pawly_${name}`,
    help,
    registers: [registry],
  });
  collectDefaultMetrics({ register: registry });
  new Gauge({
    ...named("waiting_actions", "Actions that wait for a person. Every instance reports the same."),
    labelNames: ["project", "status"],
    async collect() {
      // The other figures matter most while the database is away.
      const rows = await sql<{ project_id: string; waits: string; count: number }>(WAITING).catch(() => []);
      this.reset();
      for (const { project_id, waits, count } of rows)
        this.set({ project: project_id, status: waits }, count);
    },
  });
  return {
    registry,
    requests: new Histogram({
      ...named("request_seconds", "Time to answer a request. Held requests and streams are long by design."),
      labelNames: ["method", "route", "status"],
      buckets: SECONDS,
    }),
    open: new Gauge(named("open_requests", "Requests under way, held ones included.")),
    commits: new Histogram({
      ...named("commit_seconds", "Time to decide and store one batch."),
      buckets: SECONDS,
    }),
    events: new Counter({
      ...named("action_events_total", "Events of actions that were stored."),
      labelNames: ["type"],
    }),
    jobFailures: new Counter({
      ...named("job_failures_total", "Failed runs of background work."),
      labelNames: ["job"],
    }),
  };
}
