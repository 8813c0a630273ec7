import { counted } from "@/components/ui/counted.ts";
import type { ActivityView } from "@/lib/teams/activity.ts";
import type { Named } from "@/lib/teams/grants.ts";

/** The fields that the sentences read. Each type of event has its own few. */
interface Data {
  name: string;
  email: string;
  role: string;
  was: string;
  reason: string;
  via: string;
  agent: string | null;
  version: number;
  action_id: string;
  days: number | null;
  accepted: number;
  made_at: string;
  person: Named;
  projects: "all" | Named[];
  added: Named[];
  removed: Named[];
  ended_credentials: boolean;
}

const WITHDRAWALS: Record<string, string> = {
  replaced: ", for a new one",
  inviter_demoted: ", by demoting its inviter",
  inviter_removed: ", by removing its inviter",
};

const list = (items: Named[]): string => items.map(({ name }) => name).join(", ");
const reach = (projects: Data["projects"]): string =>
  projects === "all" ? "all projects" : list(projects) || "no projects";

const SENTENCES: Record<string, (data: Data) => string> = {
  console_set_up: () => "set up the console",
  invitation_created: ({ email, role, projects }) => `invited ${email} as ${role}, to ${reach(projects)}`,
  invitation_revoked: ({ email, reason }) => `revoked the invitation of ${email}${WITHDRAWALS[reason] ?? ""}`,
  member_joined: ({ role }) => `joined as ${role}`,
  member_role_changed: ({ person, role, was }) => `changed ${person.name} from ${was} to ${role}`,
  member_projects_changed: ({ person, projects }) => `set the access of ${person.name} to ${reach(projects)}`,
  member_removed: ({ person }) => `removed ${person.name}`,
  group_members_changed: ({ name, added, removed }) =>
    Object.entries({ added, removed })
      .flatMap(([verb, people]) => (people.length > 0 ? `${verb} ${list(people)}` : []))
      .join(" and ") + ` in the group “${name}”`,
  password_changed: () => "changed their password",
  password_reset: ({ via }) =>
    `reset their password, with a link ${via === "mail" ? "sent by mail" : "made on the server"}`,
  sso_linked: ({ ended_credentials }) =>
    `began to use single sign-on${ended_credentials ? ", which ended their password and tokens" : ""}`,
  pawprint_published: ({ agent, version }) => `published version ${version} of the Pawprint ${agent}`,
  agent_accepted: ({ agent }) => `accepted the agent ${agent}`,
  receipt_erased: ({ action_id }) => `erased the content of the receipt ${action_id}`,
  receipts_imported: ({ accepted, name }) =>
    `imported ${counted(accepted, "event")} from ${name ? `“${name}”` : "a file"}`,
  backup_restored: ({ made_at }) => `restored the backup of ${made_at}`,
  retention_changed: ({ days }) =>
    days ? `set retention to ${counted(days, "day")}` : "turned retention off",
  paused: ({ agent }) => `paused ${agent ?? "every agent"}`,
  resumed: ({ agent }) => `resumed ${agent ?? "every agent"}`,
};

/** What the actor did. Most types are a noun and a verb, as `key_revoked` is, and need no sentence of their own. */
export function activityWords({ type, actor, data }: ActivityView): string {
  const fields = data as unknown as Data;
  // An erased event has neither an actor nor data.
  if (actor && SENTENCES[type]) return SENTENCES[type](fields);
  const words = type.split("_");
  const [verb, noun] = [words.pop(), words.join(" ")];
  if (!fields.name) return noun ? `${verb} a ${noun}` : type;
  return verb === "renamed"
    ? `renamed the ${noun} “${fields.was}” to “${fields.name}”`
    : `${verb} the ${noun} “${fields.name}”`;
}
