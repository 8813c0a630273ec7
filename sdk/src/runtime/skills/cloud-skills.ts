import type { Runner } from "../../core/gate/services.ts";
import { nameKey } from "../../core/policy/names.ts";
import { isRefusal, messageOf } from "../../core/refusal.ts";
import { warn } from "../warn.ts";
import { HostedSkills } from "./hosted-skills.ts";
import { listingOf } from "./listing.ts";
import { reportSkills, SKIPPED, type Reporter } from "./report-skills.ts";
import type { SkillService } from "./skill-service.ts";

const AFTER_FAILURE_MS = 10_000;

/** One agent's skills under `SkillService.cloud`: its own, which it reports, and then the hosted ones. */
export class CloudSkills implements Runner {
  readonly executor = "skill";
  readonly host: HostedSkills;
  readonly #own: SkillService;
  readonly #reporter: Reporter;
  readonly #reported = new Set<string>();
  #reporting: Promise<void> | undefined;
  #failedAt = -Infinity;

  constructor(own: SkillService, reporter: Reporter) {
    this.#own = own;
    this.#reporter = reporter;
    this.host = new HostedSkills(reporter);
    void this.#report();
  }

  find(capability: string): ReturnType<Runner["find"]> {
    // It may have been registered since, or the last report may have failed. No call waits for this.
    if (!this.#reported.has(nameKey(capability)) && Date.now() - this.#failedAt > AFTER_FAILURE_MS)
      void this.#report();
    return this.#own.find(capability);
  }

  async flush(): Promise<void> {
    await this.#reporting;
    await this.#report();
  }

  async close(): Promise<void> {
    this.host.close();
    await this.#reporting;
  }

  #report(): Promise<void> {
    return (this.#reporting ??= this.#reportNews().finally(() => (this.#reporting = undefined)));
  }

  async #reportNews(): Promise<void> {
    try {
      const news = (await this.#own.entries()).filter(({ name }) => !this.#reported.has(nameKey(name)));
      if (news.length === 0) return;
      await reportSkills(this.#reporter, news.map(listingOf)).catch((error: unknown) => {
        // Sending the same again would not help.
        if (!isRefusal(error) || error.code !== SKIPPED) throw error;
        warn(error.message);
      });
      for (const { name } of news) this.#reported.add(nameKey(name));
    } catch (error) {
      if (this.#failedAt === -Infinity) warn(`The skills were not reported: ${messageOf(error)}`);
      this.#failedAt = Date.now();
    }
  }
}
