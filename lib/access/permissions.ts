export const ROLES = ["viewer", "reviewer", "developer", "admin", "owner"] as const;
export type Role = (typeof ROLES)[number];

const ADMINS = ["admin", "owner"] as const;

/** Which roles hold each permission. A project key holds none of them. */
const HOLDERS = {
  "account:manage": ROLES,
  "projects:read": ROLES,
  "projects:manage": ADMINS,
  "receipts:read": ROLES,
  /** One receipt's content, or all that is old, by setting retention. */
  "receipts:erase": ADMINS,
  "receipts:import": ["developer", ...ADMINS],
  "searches:share": ["reviewer", "developer", ...ADMINS],
  "reviews:read": ROLES,
  "reviews:decide": ["reviewer", ...ADMINS],
  /** Answering for a group of reviewers that doesn't exist or is empty. */
  "reviews:decide_for_missing_group": ADMINS,
  /** Reaching projects without being made a member of them. */
  "projects:reach_all": ADMINS,
  /** Whoever notices that something is wrong should be able to stop it. */
  "agents:pause": ["reviewer", "developer", ...ADMINS],
  "people:manage": ADMINS,
  /** Giving the roles of admin and owner, and changing or removing those who have them. */
  "people:manage_admins": ["owner"],
  "activity:read": ADMINS,
  "notifications:manage": ["developer", ...ADMINS],
  "keys:manage": ["developer", ...ADMINS],
  "pawprints:read": ROLES,
  "pawprints:publish": ["developer", ...ADMINS],
  "skills:read": ROLES,
  "skills:manage": ["developer", ...ADMINS],
} as const satisfies Record<string, readonly Role[]>;

export type Permission = keyof typeof HOLDERS;

export function rolesWith(permission: Permission): readonly Role[] {
  return HOLDERS[permission];
}

export function can(role: Role, permission: Permission): boolean {
  return rolesWith(permission).includes(role);
}

/** Whether someone with `role` may give `other`, and change or remove those who have it. */
export function canManage(role: Role, other: Role): boolean {
  return can(role, can(other, "people:manage") ? "people:manage_admins" : "people:manage");
}
