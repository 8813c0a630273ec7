import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { Pawly, PolicyService, SkillService } from "pawly";
import { onEachDatabase } from "../console.mjs";
import { mustComplete, percentile, printTable } from "../measure.mjs";

const RECEIPTS = Number(process.env.BENCH_RECEIPTS ?? 100_000);
const ROUNDS = 100;

async function medianMs(work) {
  const samples = [];
  for (let round = 0; round < ROUNDS; round++) {
    const began = performance.now();
    await work();
    samples.push(performance.now() - began);
  }
  return percentile(samples, 0.5);
}

async function catalog({ api, project, cloud, fillHistory }) {
  await fillHistory("--actions", RECEIPTS, "--days", 29);
  const { items } = await api("GET", `${project}/receipts?limit=500`);
  const skills = Object.fromEntries(items.map(({ capability }) => [capability, () => {}]));
  await new Pawly(
    { managed: items[0].agent },
    { skills: SkillService.cloud({ ...cloud, skills }), policy: PolicyService.cloud() },
  ).close();
  const read = () => api("GET", `${project}/skills`);
  while ((await read()).counting) await sleep(100);
  const runs = (await read()).items.reduce((sum, { use }) => sum + use.runs, 0);
  return [{ receipts: RECEIPTS, runs, "list, ms": await medianMs(read) }];
}

async function hosted({ api, project, cloud }) {
  const service = createServer((_request, response) => response.end("{}"));
  await once(service.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${service.address().port}`;
  await api("PUT", `${project}/pawprints/bench`, { source: "id: bench\ndefault: auto" });
  const definition = { name: "hosted_ping", request: { method: "POST", url }, auth: { type: "bearer" } };
  await api("POST", `${project}/skills`, { definition, credential: "a token for the benchmark" });
  const { api_key: apiKey } = await api("POST", `${project}/keys`, { name: "Pinned", agent: "bench" });
  const ping = async () => (await fetch(url, { method: "POST" })).json();
  const skills = SkillService.cloud({ ...cloud, apiKey, skills: { local_ping: ping } });
  const pawly = new Pawly({ managed: "bench" }, { skills, policy: PolicyService.cloud() });
  const call = (capability) => async () => mustComplete(await pawly.execute({ capability }));
  const row = {
    "the request alone, ms": await medianMs(ping),
    "as a local skill, ms": await medianMs(call("local_ping")),
    "hosted, ms": await medianMs(call("hosted_ping")),
  };
  await pawly.close();
  service.close();
  return [row];
}

export default async function skillsSuite() {
  printTable("The catalog with its figures (BENCH_RECEIPTS sets the history)", await onEachDatabase(catalog));
  printTable("The median call of a skill that makes one request", await onEachDatabase(hosted));
}
