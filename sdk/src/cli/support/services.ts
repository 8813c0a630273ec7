import { homedir } from "node:os";
import { join } from "node:path";
import { AuditService } from "../../runtime/audit/audit-service.ts";
import type { FileSink } from "../../runtime/audit/file-sink.ts";
import { PolicyService } from "../../runtime/policy-service.ts";

export function hasConsole(): boolean {
  return Boolean(process.env.PAWLY_API_KEY?.trim());
}

/** The console, if there is one. Otherwise local policy, and a `sink` that writes the audit file. */
export function chooseServices<Sink extends FileSink>(
  command: "hook" | "mcp",
  agent: string,
  auditFile: string | undefined,
  LocalSink: new (path: string) => Sink,
): { policy: PolicyService; audit: AuditService; sink?: Sink } {
  if (hasConsole())
    return { policy: PolicyService.cloud(), audit: AuditService.cloud({ localPath: auditFile }) };
  // Outside the project, so that it is never committed.
  const sink = new LocalSink(
    auditFile ?? join(homedir(), ".pawly", command, `${encodeURIComponent(agent)}.jsonl`),
  );
  return { policy: PolicyService.local(), audit: AuditService.custom(sink), sink };
}
