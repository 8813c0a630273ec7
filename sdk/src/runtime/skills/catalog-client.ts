import type { SkillListing } from "../../core/protocol/catalog.ts";
import type { HostedCall } from "../../core/protocol/hosted.ts";
import { isRefusal, messageOf } from "../../core/refusal.ts";
import { KnownPolicy } from "../cloud/known-policy.ts";
import { Watcher } from "../cloud/watcher.ts";
import { sha256 } from "../crypto.ts";
import { Pool, type Borrowed, type Poolable } from "../pool.ts";
import { warn } from "../warn.ts";
import { KnownHostedSkills } from "./hosted-list.ts";
import { fileOf, reportSkills, SKIPPED, type Reporter } from "./report-skills.ts";

const AFTER_FAILURE_MS = 10_000;
const MOST_REMEMBERED = 10_000;

/** What all Pawlys with the same console and Pawprint know of its catalog, and have told it. */
export class CatalogClient implements Poolable {
  readonly reporter: Reporter;
  readonly hosted: KnownHostedSkills;
  readonly watcher: Watcher;
  /** Calls under review that hold a secret. The console keeps only their masked copies. */
  readonly secretCalls = new Map<string, { call: HostedCall; expires: number }>();
  readonly workers: readonly object[];
  /** The hashes of the definitions that the catalog has. */
  readonly #reported = new Set<string>();
  /** Reports go one at a time, so that each leaves out what the one before it sent. */
  #line: Promise<unknown> = Promise.resolve();
  #failedAt = -Infinity;

  constructor(reporter: Reporter) {
    const { settings, agent } = (this.reporter = reporter);
    this.hosted = new KnownHostedSkills(reporter);
    this.watcher = new Watcher(settings, agent, new KnownPolicy(agent, undefined));
    this.workers = [this, this.watcher];
  }

  get hasJustFailed(): boolean {
    return Date.now() - this.#failedAt <= AFTER_FAILURE_MS;
  }

  /** Resolves to whether the catalog has been told of them. Just after a failure, it tries only if it `insists`. */
  report(listings: () => Promise<SkillListing[]>, insists: boolean): Promise<boolean> {
    const turn = this.#line.then(async () => {
      try {
        return await this.#send(await listings(), insists);
      } catch (error) {
        if (this.#failedAt === -Infinity) warn(`The skills were not reported: ${messageOf(error)}`);
        this.#failedAt = Date.now();
        return false;
      }
    });
    return (this.#line = turn);
  }

  close(): void {
    this.hosted.close();
    this.watcher.close();
    this.secretCalls.clear();
  }

  async #send(listings: SkillListing[], insists: boolean): Promise<boolean> {
    const news = new Map(listings.map((listing) => [sha256(JSON.stringify(listing)), listing]));
    for (const hash of news.keys()) if (this.#reported.has(hash)) news.delete(hash);
    if (news.size === 0) return true;
    if (this.hasJustFailed && !insists) return false;
    await reportSkills(this.reporter, [...news.values()]).catch((error: unknown) => {
      // Sending the same again would not help.
      if (!isRefusal(error) || error.code !== SKIPPED) throw error;
      warn(error.message);
    });
    if (this.#reported.size > MOST_REMEMBERED) this.#reported.clear();
    for (const hash of news.keys()) this.#reported.add(hash);
    return true;
  }
}

const clients = new Pool<CatalogClient>();

export function borrowCatalog(reporter: Reporter): Borrowed<CatalogClient> {
  const { settings, agent } = reporter;
  return clients.borrow([settings, agent, fileOf(reporter)?.hash], () => new CatalogClient(reporter));
}
