import { expect, test } from "vitest";
import { concerns } from "@/lib/notifications/audience.ts";

const lead = { id: "usr_1", name: "lee@example.com", speaksFor: (group) => group === "leads" };
const [file, published] = ["file", "published"].map((origin) => ({ origin, to: "leads", done: true }));

test.each([
  ["file", false],
  ["published", true],
])(
  "with a reason from the %s Pawprint, a second escalation to the same group is news: %s",
  (origin, news) => {
    const reasons = [{ key: "large", effect: "require_approval", reviewers: "finance", origin }];
    const action = { record: { request: {}, decision: { reasons } } };
    const told = (before, after) => concerns("review.escalated", action, lead, { before, after });
    expect([told([], [file]), told([file], [file, published])]).toEqual([true, news]);
  },
);
