import type { Role } from "@/lib/access/permissions.ts";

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
