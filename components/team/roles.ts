import type { Role } from "@/lib/access/permissions.ts";
import type { MemberView } from "@/lib/teams/people.ts";

export const ROLE_WORDS: Record<Role, { name: string; one: string; may: string }> = {
  viewer: { name: "Viewer", one: "a viewer", may: "Reads requests and receipts." },
  reviewer: { name: "Reviewer", one: "a reviewer", may: "Approves and rejects requests." },
  developer: {
    name: "Developer",
    one: "a developer",
    may: "Issues keys and publishes Pawprints, but can't approve.",
  },
  admin: { name: "Admin", one: "an admin", may: "Reviews, develops and manages people, in every project." },
  owner: { name: "Owner", one: "an owner", may: "Does everything, and also manages admins and owners." },
};

/** What ends with a person's access. */
export function handiworkOf({ keys }: MemberView): string {
  const channels = "Channels whose address they chose are turned off.";
  const names = keys.map(({ name }) => name).join(", ");
  return names
    ? `Their keys (${names}) stop working, so first rotate any that an agent uses. ${channels}`
    : channels;
}
