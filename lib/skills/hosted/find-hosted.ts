import type { Skill } from "@/lib/db/generated/client.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import { nameKey } from "@/sdk/src/core/policy/names.ts";
import { openCredential } from "./credential.ts";
import type { HostedDefinition } from "./definition.ts";
import { HostedSkill } from "./hosted-skill.ts";

export function hostedOf(platform: Platform, row: Skill): HostedSkill {
  const definition = JSON.parse(row.definition) as HostedDefinition;
  return new HostedSkill(platform, definition, openCredential(platform, row, definition));
}

/** By its id or its name. It is read for each call, so that every console goes by the latest edit. */
export async function findHosted(
  platform: Platform,
  projectId: string,
  named: { name: string; id?: string },
): Promise<HostedSkill | undefined> {
  const { skill } = platform.db.prisma;
  const where = { projectId, kind: "hosted", agent: "" };
  const byId = named.id?.startsWith("skl_") && (await skill.findFirst({ where: { ...where, id: named.id } }));
  const row = byId || (await skill.findFirst({ where: { ...where, nameKey: nameKey(named.name) } }));
  return row ? hostedOf(platform, row) : undefined;
}
