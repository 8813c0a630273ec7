import type { RuleSources } from "../../core/action/rules.ts";
import { entryOf } from "../entry-of.ts";
import { newMemory } from "../local/memory.ts";
import { Pool, type Borrowed, type Poolable } from "../pool.ts";
import { uploadOf } from "../uploaded-file.ts";
import { Collector } from "./collector.ts";
import { Connection } from "./connection.ts";
import { KnownPolicy } from "./known-policy.ts";
import { Leases } from "./leases.ts";
import type { CloudSettings } from "./options.ts";
import { Watcher } from "./watcher.ts";

export interface ClientOptions {
  settings: CloudSettings;
  agent: string;
  /** Set under cloud policy. Without it, the client only delivers records. */
  policy: Pick<RuleSources, "file"> | undefined;
}

/** The sockets, the timers, the spool and the known policy of all Pawlys that have the same console and Pawprint. */
export class ConsoleClient implements Poolable {
  readonly known: KnownPolicy;
  readonly connection: Connection;
  readonly watcher: Watcher;
  readonly collector: Collector;
  /** For the calls that are decided in this process. */
  readonly memory = newMemory({ keepsKeyed: false });
  readonly workers: readonly object[];
  readonly #leases = new Map<number, Leases>();

  constructor({ settings, agent, policy }: ClientOptions) {
    const file = policy?.file && uploadOf(policy.file.pawprint);
    this.known = new KnownPolicy(agent, policy?.file);
    this.connection = new Connection({ settings, agent, file, known: policy && this.known });
    this.watcher = new Watcher(settings, agent, this.known);
    this.collector = new Collector(settings, agent, this.connection);
    this.workers = [this.connection, this.watcher];
  }

  leasesOf(leaseMs: number): Leases {
    return entryOf(this.#leases, leaseMs, () => new Leases(this.connection, leaseMs));
  }

  async close(): Promise<void> {
    this.collector.close();
    this.watcher.close();
    await this.connection.close();
  }
}

const clients = new Pool<ConsoleClient>();

export function borrowClient(options: ClientOptions): Borrowed<ConsoleClient> {
  const { settings, agent, policy } = options;
  return clients.borrow([settings, agent, policy && [policy.file?.hash]], () => new ConsoleClient(options));
}
