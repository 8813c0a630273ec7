/* global document, window, requestAnimationFrame */
import { setTimeout as sleep } from "node:timers/promises";
import { parsePawprint, Pawly, PolicyService, SkillService } from "pawly";
import { launchBrowser, signIn } from "../browser.mjs";
import { onEachDatabase } from "../console.mjs";
import { mustComplete, percentile, printTable } from "../measure.mjs";

const KEY_GAP_MS = 80;
/** Long enough for the check, the board's update and the save to start, so that the next keys meet them. */
const PAUSES_MS = [250, 400, 550, 700, 850, 1_000];
const PUBLISHES = 20;

/** Ten lines for each capability, with a schema and a condition of its own. */
function pawprintOf(id, lines) {
  const each = (write) => Array.from({ length: lines / 10 }, (_, n) => write(n)).join("");
  const capability = (n) => `  - name: task_${n}
    description: Carry out task ${n}
    title: "Task ${n} for {args.customer}"
    input:
      required: [customer, amount]
      properties:
        customer: { type: string }
        amount: { type: number, maximum: ${1000 + n} }
`;
  return `id: ${id}\ncapabilities:\n${each(capability)}boundaries:\n  auto:\n${each((n) => `    - task_${n}\n`)}  ask_first:\n${each((n) => `    - { capability: task_${n}, when: args.amount > ${n} }\n`)}`;
}

/** From each key's press until just after the frame that shows it, and the main thread's CPU time for a key. */
async function typing(page) {
  await page.evaluate(() => {
    window.delays = [];
    document.addEventListener("keydown", ({ timeStamp }) =>
      requestAnimationFrame(() => setTimeout(() => window.delays.push(performance.now() - timeStamp))),
    );
  });
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const cpu = async () =>
    (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value *
    1000;
  await page.keyboard.press("Control+End");
  const before = await cpu();
  for (const [n, pause] of PAUSES_MS.entries()) {
    await page.keyboard.type(`    - { capability: task_${n}, when: args.amount == "" }`, {
      delay: KEY_GAP_MS,
    });
    await sleep(pause);
    await page.keyboard.press("Enter");
    await page.keyboard.press("Shift+Home");
  }
  const delays = await page.evaluate(() => window.delays);
  return { delays, cpu: ((await cpu()) - before) / delays.length };
}

/** From the request that publishes until a running agent's own decisions follow it. */
async function publishing({ api, cloud, project }) {
  const text = (fallback) => `id: live\ndefault: ${fallback}`;
  const services = { skills: SkillService.local({ ping: () => "pong" }), policy: PolicyService.cloud(cloud) };
  const pawly = new Pawly(
    parsePawprint(`${text("auto")}\ncapabilities: [{ name: ping, read_only: true }]`),
    services,
  );
  mustComplete(await pawly.execute({ capability: "ping" }));
  const delays = [];
  for (let round = 0; round < PUBLISHES; round++) {
    const [fallback, decision] = round % 2 ? ["auto", "allow"] : ["never", "deny"];
    const began = performance.now();
    await api("PUT", `${project}/pawprints/live`, { source: text(fallback) });
    while (pawly.decide({ capability: "ping" }).decision !== decision) await sleep(1);
    delays.push(performance.now() - began);
  }
  await pawly.close();
  return { delays };
}

async function measure(browser, running) {
  const { api, cloud, owner, project, projectId } = running;
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  const url = `${cloud.apiUrl}/p/${projectId}/pawprints`;
  await signIn(page, url, owner);
  const results = {};
  for (const lines of [20, 2_000]) {
    await api("PUT", `${project}/pawprints/a${lines}`, { source: pawprintOf(`a${lines}`, lines) });
    await page.goto(`${url}/a${lines}`);
    await page.getByText("No problems").waitFor();
    await page.getByRole("textbox", { name: "Pawprint text" }).focus();
    results[`a key, in ${lines} lines`] = await typing(page);
    // The typed entries are valid only if every key arrived, and lint has something to say about each.
    await page.getByText(`${PAUSES_MS.length} warnings`).waitFor();
  }
  await page.goto("about:blank");
  await page.setContent('<textarea rows="40" cols="80" spellcheck="false"></textarea>');
  await page.locator("textarea").evaluate((area, text) => (area.value = text), pawprintOf("floor", 2_000));
  await page.locator("textarea").focus();
  results["a key, in a bare textarea of 2000 lines"] = await typing(page);
  await page.close();
  results["publishing, until a running agent follows"] = await publishing(running);
  return Object.entries(results).map(([what, { delays, cpu = "" }]) => ({
    what,
    "median, ms": percentile(delays, 0.5),
    "p95, ms": percentile(delays, 0.95),
    "worst, ms": Math.max(...delays),
    "CPU, ms": cpu,
  }));
}

export default async function editorSuite() {
  const browser = await launchBrowser();
  const rows = await onEachDatabase((running) => measure(browser, running)).finally(() => browser.close());
  printTable("The Pawprint editor (target: a published version governs within 1,000 ms)", rows);
}
