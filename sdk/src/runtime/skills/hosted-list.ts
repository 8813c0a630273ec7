import { nameKey } from "../../core/policy/names.ts";
import type { HostedList } from "../../core/protocol/hosted.ts";
import type { Route } from "../../core/routing/router.ts";
import { Transport } from "../cloud/transport.ts";
import type { Reporter } from "./report-skills.ts";

const FRESH_MS = 1_000;

/** The names and descriptions of the project's hosted skills, as the console last gave them. */
export class KnownHostedSkills {
  readonly #reporter: Reporter;
  readonly #transport: Transport;
  #stamp: string | undefined;
  #skills = new Map<string, Route>();
  #merged = new WeakMap<readonly Route[], readonly Route[]>();
  #askedAt = -Infinity;
  #failing = false;
  #refreshing: Promise<void> | undefined;

  constructor(reporter: Reporter) {
    this.#reporter = reporter;
    this.#transport = new Transport(reporter.settings, { background: false });
  }

  /** A name that isn't known is asked for afresh. Throws a Refusal if the console can't say. */
  async has(capability: string): Promise<boolean> {
    if (!this.#skills.has(nameKey(capability))) await this.#refresh();
    return this.#skills.has(nameKey(capability));
  }

  /** An outage keeps one goal waiting. Later ones go by the last list, so that local skills still run. */
  async routes(own: readonly Route[]): Promise<readonly Route[]> {
    if (Date.now() - this.#askedAt > FRESH_MS) {
      const refreshed = this.#refresh().catch(() => {});
      if (!this.#failing) await refreshed;
    }
    const merged = this.#merged.get(own) ?? this.#merge(own);
    this.#merged.set(own, merged);
    return merged;
  }

  close(): void {
    this.#transport.close();
  }

  #merge(own: readonly Route[]): Route[] {
    const named = new Set(own.map(({ name }) => nameKey(name)));
    const described = own.map(({ name, description }) => ({
      name,
      description: description ?? this.#skills.get(nameKey(name))?.description,
    }));
    return [...described, ...[...this.#skills].flatMap(([key, skill]) => (named.has(key) ? [] : skill))];
  }

  #refresh(): Promise<void> {
    return (this.#refreshing ??= this.#ask().finally(() => {
      this.#refreshing = undefined;
      this.#askedAt = Date.now();
    }));
  }

  async #ask(): Promise<void> {
    const { agent, settings } = this.#reporter;
    const post = (): Promise<HostedList> =>
      this.#transport.post("/v1/agent/skills/list", JSON.stringify({ agent, stamp: this.#stamp }), {
        timeoutMs: settings.timeoutMs / 2,
        expected: "skills",
      });
    // The second try is for a kept-alive connection that the other end has just closed.
    const { stamp, skills } = await post()
      .catch(post)
      .catch((error: unknown) => {
        this.#failing = true;
        throw error;
      });
    this.#failing = false;
    if (stamp === this.#stamp) return;
    this.#stamp = stamp;
    this.#skills = new Map(skills.map((skill) => [nameKey(skill.name), skill]));
    this.#merged = new WeakMap();
  }
}
