import { setTimeout as sleep } from "node:timers/promises";
import { chance } from "./chance.ts";
import type { Evidence, Verdict } from "./evidence.ts";
import type { Stage } from "./stage.ts";

const LOOK_EVERY_MS = 100;

/** Answers the queue until `signal` aborts, racing the other reviewers. */
export async function keepReviewing(
  seed: number,
  { proxy, project, patienceMs }: Stage,
  { email, token }: Stage["reviewers"][number],
  { verdicts }: Evidence,
  signal: AbortSignal,
) {
  /** Undefined for a refusal, and when no answer came. */
  const request = (path: string, body?: object) =>
    fetch(`${proxy.url}${project.path}/reviews${path}`, {
      method: body ? "POST" : "GET",
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(patienceMs),
    })
      .then(async (response) => (response.ok ? response.json() : void (await response.text())))
      .catch(() => undefined);

  const answer = async ({ action_id: actionId, status, args, revision, version }) => {
    const luck = chance(seed, email, args.call, version);
    const send = async (path: string, body: object, meant: Pick<Verdict, "decision" | "args">) => {
      const clicks = Array.from({ length: luck.odds(0.2) ? 2 : 1 }, async () => {
        const verdict: Verdict = { actionId, reviewer: email, ...meant };
        verdicts.push(verdict);
        verdict.acknowledged = (await request(`/${actionId}/${path}`, body))?.version;
      });
      await Promise.all(clicks);
    };
    if (status === "in_doubt")
      return send("settlement", { happened: luck.odds(0.5) }, { decision: "settle", args });
    const decision = luck.odds(0.2) ? "reject" : "approve";
    const edit = decision === "approve" && luck.odds(0.35) ? { amount: luck.between(21, 100) } : undefined;
    const body = { decision, args: edit, revision };
    return send("decision", body, { decision, args: { ...args, ...edit } });
  };

  while (!signal.aborted) {
    await Promise.all((await request("?limit=20"))?.items.map(answer) ?? []);
    await sleep(LOOK_EVERY_MS);
  }
}
