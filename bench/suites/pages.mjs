/* global document, window, MutationObserver, requestAnimationFrame */
import { setTimeout as sleep } from "node:timers/promises";
import { launchBrowser, signIn } from "../browser.mjs";
import { onEachDatabase } from "../console.mjs";
import { percentile, printTable } from "../measure.mjs";
import { fillQueue, refundAgent } from "../queue.mjs";

const LOADS = 20;
const ARRIVALS = 30;
const FRAMES = 600;
const PIXELS_A_FRAME = 60;
/** Long enough for the page to be at rest again. */
const REST_MS = 500;

/** In the page: `painted(test)` resolves to the time just after the first frame in which the test holds. */
function addPainted() {
  window.painted = (test) =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!test()) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
      });
      observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
    });
  window.readable = window.painted(() => document.querySelector("article [aria-label=Arguments] dd"));
  window.decidable = window.painted(() => document.querySelector("[aria-keyshortcuts=A]:enabled"));
}

async function loads(page, url) {
  const samples = [];
  for (let n = 0; n <= LOADS; n++) {
    await page.goto(url);
    samples.push(await page.evaluate(() => Promise.all([window.readable, window.decidable])));
    await sleep(REST_MS);
  }
  // The first fills the browser's cache.
  return [0, 1].map((place) => samples.slice(1).map((sample) => sample[place]));
}

/** From just before the agent asks until what `selector` finds shows the text, which may depend on the round. */
async function arrivals(page, agent, { selector, textFor, tidy }) {
  const samples = [];
  for (let round = 1; round <= ARRIVALS; round++) {
    await page.evaluate(
      ([where, text]) => {
        const isShown = () => document.querySelector(where)?.textContent.includes(text);
        window.arrived = window.painted(isShown).then(() => Date.now());
      },
      [selector, textFor(round)],
    );
    const askedAt = Date.now();
    const { actionId } = await agent.ask();
    samples.push((await page.evaluate(() => window.arrived)) - askedAt);
    await sleep(REST_MS);
    await tidy?.(actionId);
  }
  return samples;
}

function frameTimes(page) {
  return page.evaluate(
    async ([frames, pixels]) => {
      const scroller = document.querySelector("[aria-label=Requests]").parentElement;
      const times = [];
      while (times.length <= frames) {
        times.push(await new Promise(requestAnimationFrame));
        scroller.scrollTop += pixels;
      }
      if (scroller.scrollTop < frames * pixels * 0.8)
        throw new Error("The list didn't keep up with the scrolling.");
      return times.slice(1).map((time, place) => time - times[place]);
    },
    [FRAMES, PIXELS_A_FRAME],
  );
}

async function measure(browser, { api, cloud, owner, project, projectId }) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  const url = `${cloud.apiUrl}/p/${projectId}/reviews`;
  await page.addInitScript(addPainted);
  await signIn(page, url, owner);
  await sleep(REST_MS);

  const rows = [];
  const add = (what, samples) =>
    rows.push({
      what,
      "median, ms": percentile(samples, 0.5),
      "p95, ms": percentile(samples, 0.95),
      "worst, ms": Math.max(...samples),
    });
  const agent = refundAgent(cloud);
  const reject = async (id) => {
    await api("POST", `${project}/reviews/${id}/decision`, { decision: "reject" });
    await sleep(REST_MS);
  };
  const standing = await agent.ask();
  await sleep(REST_MS);
  const secondRow = { selector: "[aria-posinset='2']", textFor: () => "Refund", tidy: reject };
  add("a new request's row, in a short queue", await arrivals(page, agent, secondRow));
  await reject(standing.actionId);

  await page.goto("about:blank");
  // An agent may have 10,000 pending, and the arrivals make up that number.
  const { close } = await fillQueue(cloud, { pending: 10_000 - ARRIVALS, waiting: 1_000, sdks: 1_000 });
  await page.goto(url);
  await sleep(4 * REST_MS);
  const hint = { selector: "main", textFor: (round) => `${round} new request` };
  add("a new request, as the hint that leads to it", await arrivals(page, agent, hint));
  const [readable, decidable] = await loads(page, url);
  add("load, until the first request can be read", readable);
  add("load, until it can be decided", decidable);
  add(`a frame, scrolling ${PIXELS_A_FRAME} px each`, await frameTimes(page));
  await Promise.all([page.close(), agent.close(), close()]);
  return rows;
}

export default async function pagesSuite() {
  const browser = await launchBrowser();
  const rows = await onEachDatabase((running) => measure(browser, running)).finally(() => browser.close());
  printTable(
    "The queue's page, with 10,000 pending and 1,000 waiting (targets: load 300 ms, a new request 200)",
    rows,
  );
}
