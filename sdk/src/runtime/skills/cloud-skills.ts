import type { Runner } from "../../core/gate/services.ts";
import { nameKey } from "../../core/policy/names.ts";
import type { SkillListing } from "../../core/protocol/catalog.ts";
import type { Borrowed } from "../pool.ts";
import { borrowCatalog, type CatalogClient } from "./catalog-client.ts";
import { HostedSkills } from "./hosted-skills.ts";
import { listingOf } from "./listing.ts";
import type { Reporter } from "./report-skills.ts";
import type { SkillService } from "./skill-service.ts";

/** One agent's skills under `SkillService.cloud`: its own, which it reports, and then the hosted ones. */
export class CloudSkills implements Runner {
  readonly executor = "skill";
  readonly host: HostedSkills;
  readonly #own: SkillService;
  readonly #catalog: Borrowed<CatalogClient>;
  readonly #reported = new Set<string>();
  #reporting: Promise<void> | undefined;

  constructor(own: SkillService, reporter: Reporter) {
    this.#own = own;
    this.#catalog = borrowCatalog(reporter);
    this.host = new HostedSkills(this.#catalog.value);
    void this.#report();
  }

  find(capability: string): ReturnType<Runner["find"]> {
    // It may have been registered since, or the last report may have failed. No call waits for this.
    if (!this.#reported.has(nameKey(capability)) && !this.#catalog.value.hasJustFailed) void this.#report();
    return this.#own.find(capability);
  }

  async flush(): Promise<void> {
    await this.#reporting;
    await this.#report(true);
  }

  async close(): Promise<void> {
    this.host.close();
    await this.#reporting;
    await this.#catalog.release();
  }

  #report(insists = false): Promise<void> {
    return (this.#reporting ??= this.#reportNews(insists).finally(() => (this.#reporting = undefined)));
  }

  async #reportNews(insists: boolean): Promise<void> {
    let news: SkillListing[] = [];
    const list = async (): Promise<SkillListing[]> =>
      (news = (await this.#own.entries())
        .filter(({ name }) => !this.#reported.has(nameKey(name)))
        .map(listingOf));
    if (await this.#catalog.value.report(list, insists))
      for (const { name } of news) this.#reported.add(nameKey(name));
  }
}
