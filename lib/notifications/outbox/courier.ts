import { logFault } from "@/lib/platform/log.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import type { ChannelKind } from "../topics.ts";
import { attempt } from "./attempt.ts";
import { collect } from "./collect.ts";
import { leaseDue } from "./lease.ts";

/** Slack takes about one message a second. A webhook's receiver may run a skill before it answers. */
const AT_ONCE: Record<ChannelKind, number> = { email: 4, slack: 1, webhook: 16 };

interface Lane {
  looking: boolean;
  lookAgain: boolean;
  sending: number;
}

/** Works each channel in a lane of its own, so that a slow receiver holds up no other. */
export class Courier {
  readonly #platform: Platform;
  readonly #lanes = new Map<string, Lane>();
  readonly #underWay = new Set<Promise<void>>();

  constructor(platform: Platform) {
    this.#platform = platform;
  }

  /** The channel may have events to read or deliveries to send. */
  wake(channelId: string): void {
    const lane = this.#lanes.get(channelId) ?? { looking: false, lookAgain: false, sending: 0 };
    this.#lanes.set(channelId, lane);
    lane.lookAgain = true;
    if (!lane.looking) this.#track(this.#work(channelId, lane));
  }

  async rest(): Promise<void> {
    while (this.#underWay.size > 0) await Promise.all(this.#underWay);
  }

  async #work(channelId: string, lane: Lane): Promise<void> {
    lane.looking = true;
    try {
      while (lane.lookAgain && !this.#platform.stopping.aborted) {
        lane.lookAgain = false;
        await this.#look(channelId, lane);
        // The embedded database never yields to the network.
        await new Promise(setImmediate);
      }
    } finally {
      lane.looking = false;
      if (lane.sending === 0) this.#lanes.delete(channelId);
    }
  }

  async #look(channelId: string, lane: Lane): Promise<void> {
    const { db } = this.#platform;
    const channel = await db.prisma.notificationChannel.findUnique({ where: { id: channelId } });
    if (!channel?.enabled) return;
    if (await collect(db, channel)) lane.lookAgain = true;
    const room = AT_ONCE[channel.kind as ChannelKind] - lane.sending;
    for (const delivery of room > 0 ? await leaseDue(db, channelId, room) : []) {
      lane.sending++;
      const sent = attempt(this.#platform, channel, delivery).finally(() => {
        lane.sending--;
        this.wake(channelId);
      });
      this.#track(sent);
    }
  }

  /** After a fault, the poll wakes the lane again. */
  #track(work: Promise<void>): void {
    const tracked = work
      .catch((error: unknown) => logFault("Sending notifications failed", error))
      .finally(() => this.#underWay.delete(tracked));
    this.#underWay.add(tracked);
  }
}
