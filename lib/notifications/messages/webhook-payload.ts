import type { Platform } from "@/lib/platform/platform.ts";
import type { ActionEvent } from "@/sdk/src/core/action/event.ts";
import { groupsBroughtIn, loadEscalationSteps } from "../escalations.ts";
import { loadAction } from "../load-actions.ts";
import type { Leased } from "../outbox/lease.ts";
import { pageUrl } from "./message.ts";

interface WebhookPayload {
  type: string;
  timestamp: string;
  data: object;
}

/**
 * The action as of its event, so every attempt has the same body. It is thin: arguments and results are read
 * with a credential. Undefined if the event has been erased.
 */
export async function webhookPayload(
  platform: Platform,
  projectId: string,
  { id, topic: type, actionId, seq }: Leased,
): Promise<WebhookPayload | undefined> {
  const { prisma } = platform.db;
  if (type === "ledger.checkpoint" && seq !== null) {
    const kept = await prisma.ledgerCheckpoint.findUnique({
      where: { ledgerId_size: { ledgerId: projectId, size: seq } },
    });
    if (!kept) return undefined;
    const data = {
      project_id: projectId,
      size: seq,
      checkpoint: kept.checkpoint,
      url: pageUrl(platform, projectId, "ledger"),
    };
    return { type, timestamp: kept.keptAt.toISOString(), data };
  }
  if (actionId === null || seq === null) {
    const test = await prisma.delivery.findUnique({ where: { id } });
    const data = { project_id: projectId, url: pageUrl(platform, projectId, "reviews") };
    return test ? { type, timestamp: test.createdAt.toISOString(), data } : undefined;
  }
  const row = await prisma.ledgerEvent.findUnique({ where: { projectId_seq: { projectId, seq } } });
  const action = await loadAction(platform.db, projectId, actionId);
  if (!row?.content || !action) return undefined;

  const { at, agent, capability, status, version, actor, data } = JSON.parse(row.content) as ActionEvent;
  const { run_id = null, executor } = action.record.request;
  const step =
    type === "review.escalated" && (await loadEscalationSteps(platform.db, projectId, [actionId])).get(seq);
  return {
    type,
    timestamp: at,
    data: {
      project_id: projectId,
      action_id: actionId,
      agent,
      capability,
      status,
      version,
      run_id,
      executor,
      url: pageUrl(platform, projectId, "reviews", actionId),
      ...(type === "review.requested" && { expires_at: data.expires_at }),
      ...(step && { escalated_to: groupsBroughtIn(step) }),
      ...(type === "action.decided" && { decided_by: actor ?? null, note: data.answer?.note ?? null }),
    },
  };
}
