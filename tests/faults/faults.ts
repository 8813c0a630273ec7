import { spawnSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import type { Fault as ProxyFault } from "../support/proxy.ts";
import type { Chance } from "./chance.ts";
import { asDatabaseUser } from "./own-postgres.ts";
import type { Stage } from "./stage.ts";
import { until } from "./until.ts";

/** Does its harm and ends it. Resolves to whether anything at work was struck. */
type Fault = (stage: Stage, luck: Chance) => Promise<boolean>;

const STRIKE_MS = 30_000;
const REFUSALS: ProxyFault[] = ["forbidden", "too_large"];

export const canFillDisks = spawnSync("prlimit", ["--version"]).status === 0;

/** Lasts until it has struck, and a little longer. */
async function linger(luck: Chance, hasStruck: () => boolean) {
  const hit = await until(hasStruck, STRIKE_MS);
  await sleep(luck.between(0, 500));
  return hit;
}

/** With a limit on the size of files, the system fails these processes' writes and no disk really fills. */
function limitFiles(pids: number[], bytes: number | "unlimited", { ofPostgres = false } = {}) {
  for (const pid of pids) {
    const parameters = [`--pid=${pid}`, `--fsize=${bytes}:`];
    if (ofPostgres) spawnSync(...asDatabaseUser("prlimit", ...parameters));
    else spawnSync("prlimit", parameters);
  }
}

/** Waits for a batch of commands to be on its way, and for a moment more. */
async function midRequest({ proxy }: Stage, luck: Chance) {
  const sent = proxy.bodies.length;
  const hit = await until(() => proxy.bodies.slice(sent).some((body) => body.includes('"op":')), STRIKE_MS);
  await sleep(luck.between(0, 10));
  return hit;
}

/** Spoils the requests that match, with each of the faults in turn. */
function onRequests(faults: ProxyFault[], matching = /"op":|"decision":|"happened":/): Fault {
  return async ({ proxy }, luck) => {
    let struck = 0;
    // At times only a few in a row, which the SDK's own retries get past.
    const most = luck.oneOf([2, Infinity]);
    proxy.fault = (body) =>
      matching.test(body) && struck < most ? faults[struck++ % faults.length] : undefined;
    const hit = await linger(luck, () => struck > 1);
    proxy.fault = () => undefined;
    return hit;
  };
}

const ANYWHERE: Record<string, Fault> = {
  "a console is killed": async (stage, luck) => {
    const hit = await midRequest(stage, luck);
    await luck.oneOf(stage.consoles).restart();
    return hit;
  },
  "an agent is killed": async ({ agents }, luck) => (await luck.oneOf(agents).restart()) > 0,
  "an agent freezes until its leases lapse": async (stage, luck) => {
    const agent = luck.oneOf(stage.agents);
    const before = agent.skillsRun;
    const hit = await until(() => agent.skillsRun > before, STRIKE_MS, 1);
    process.kill(agent.pid(), "SIGSTOP");
    await sleep(stage.patienceMs + luck.between(0, 800));
    process.kill(agent.pid(), "SIGCONT");
    return hit;
  },
  "connections are cut": async (stage, luck) => {
    const hit = await midRequest(stage, luck);
    stage.proxy.cut();
    return hit;
  },
  "replies are dropped after commit": onRequests(["lose_reply"]),
  "requests hang": onRequests(["hang"]),
  "a reply is dropped, and a proxy refuses the retry": (stage, luck) =>
    onRequests(["lose_reply", luck.oneOf(REFUSALS)], /"op":"propose"/)(stage, luck),
  "a proxy refuses records": (stage, luck) =>
    onRequests([luck.oneOf(REFUSALS)], /"type":"started"|"op":"finish"/)(stage, luck),
  "a proxy turns claims away": (stage, luck) =>
    onRequests([luck.oneOf<ProxyFault>([...REFUSALS, "bad_gateway", "busy"])], /"op":"claim"/)(stage, luck),
  "requests arrive after their sender gave up": async (stage, luck) => {
    stage.proxy.delayMs = stage.patienceMs + luck.between(100, 800);
    const hit = await midRequest(stage, luck);
    await sleep(50);
    stage.proxy.delayMs = 0;
    return hit;
  },
};

const SPOOL_FILLS: Record<string, Fault> = {
  "an agent's disk fills, and it is killed": async ({ agents, proxy }, luck) => {
    const agent = luck.oneOf(agents);
    const before = agent.failedWrites;
    // Above zero, a line is torn.
    limitFiles([agent.pid()], luck.oneOf([0, 100]));
    const hit = await linger(luck, () => agent.failedWrites > before);
    proxy.fault = () => "reset";
    await sleep(luck.between(0, 300));
    await agent.restart();
    proxy.fault = () => undefined;
    return hit;
  },
};

const EMBEDDED_FILLS: Record<string, Fault> = {
  "the database's disk fills": async ({ consoles: [only] }, luck) => {
    limitFiles([only.pid()], 0);
    const hit = await linger(luck, () => only.output().includes("File too large"));
    // It must say that it can't go on, so that whatever runs it starts it again.
    if (!(await until(only.hasEnded, STRIKE_MS))) throw new Error("The console neither recovered nor ended.");
    await only.restart();
    return hit;
  },
};

const SERVER_FILLS: Record<string, Fault> = {
  "the database's disk fills": async ({ postgres }, luck) => {
    const from = postgres!.log().length;
    limitFiles(postgres!.pids(), 0, { ofPostgres: true });
    const hit = await linger(luck, () => postgres!.log().includes("File too large", from));
    await postgres!.kill();
    await postgres!.start();
    return hit;
  },
};

const ON_SERVER: Record<string, Fault> = {
  "PostgreSQL is killed": async (stage, luck) => {
    const hit = await midRequest(stage, luck);
    await stage.postgres!.kill();
    await stage.postgres!.start();
    return hit;
  },
  "PostgreSQL's answers to commits are lost": async ({ wire }, luck) => {
    let lost = 0;
    wire!.losesAnswer = () => ++lost % 2 === 1;
    const hit = await linger(luck, () => lost > 2);
    wire!.losesAnswer = () => false;
    return hit;
  },
  "connections to PostgreSQL hang for good": ({ wire }, luck) => {
    const before = wire!.unheard;
    wire!.deaden();
    return linger(luck, () => wire!.unheard > before);
  },
};

export function faultsFor({ postgres }: Stage) {
  const disks = { ...SPOOL_FILLS, ...(postgres ? SERVER_FILLS : EMBEDDED_FILLS) };
  return Object.entries({ ...ANYWHERE, ...(postgres && ON_SERVER), ...(canFillDisks && disks) });
}
