import type { ActionEvent } from "../../core/action/event.ts";
import type { Reservation } from "../../core/action/action.ts";
import { FileSink } from "../../runtime/audit/file-sink.ts";

/**
 * The audit file when Claude Code's prompt does the asking. Its answer never comes back to the hook, so a call uses
 * its share of the limits when it is asked about.
 */
export class PromptSink extends FileSink {
  charges: Reservation[] | undefined;

  override write(event: ActionEvent): void {
    const { charges } = this;
    super.write(event.type === "review_requested" ? { ...event, data: { ...event.data, charges } } : event);
  }
}
