import type { ActionEvent } from "../../core/action/event.ts";
import type { Alert } from "../../core/call.ts";
import type { Durability, Journal } from "../../core/gate/services.ts";
import { messageOf } from "../../core/refusal.ts";
import type { Outbox } from "../cloud/outbox.ts";
import type { AuditSink } from "./sink.ts";

export interface JournalTargets {
  mode: Journal["mode"];
  sinks: readonly AuditSink[];
  /** Where the console takes the events that it didn't make itself. */
  outbox?: Outbox;
}

const NO_ALERTS: readonly Alert[] = [];

/** Writes each event to every target, and turns what fails into alerts. */
export class AuditJournal implements Journal {
  readonly mode: Journal["mode"];
  readonly hasSinks: boolean;
  readonly #targets: JournalTargets;

  constructor(targets: JournalTargets) {
    this.mode = targets.mode;
    this.hasSinks = targets.sinks.length > 0;
    this.#targets = targets;
  }

  /** A file has all of the events before this returns, so the caller can write them under a lock. */
  async record(events: readonly ActionEvent[], durability: Durability = "stored"): Promise<readonly Alert[]> {
    const { sinks, outbox } = this.#targets;
    let alerts = NO_ALERTS;
    for (const event of events) {
      for (const sink of sinks) {
        try {
          const writing = sink.write(event);
          if (writing) await writing;
        } catch (error) {
          alerts = [...alerts, this.#sinkAlert(error)];
        }
      }
    }
    for (const event of events) {
      if (outbox && event.source === "agent") {
        const alert = await outbox.post({ op: "report", event }, durability, event.action_id);
        if (alert) alerts = [...alerts, alert];
      }
    }
    return alerts;
  }

  async close(): Promise<void> {
    for (const sink of this.#targets.sinks) await sink.close?.();
  }

  /** Beside cloud audit, the file is a spare copy, and losing it stops nothing. */
  #sinkAlert(error: unknown): Alert {
    return {
      level: this.mode === "cloud" ? "warning" : "error",
      code: "audit_unavailable",
      message: `The audit record could not be written: ${messageOf(error)}`,
      action: "Check the audit file's path, permissions and disk, or the custom sink.",
    };
  }
}
