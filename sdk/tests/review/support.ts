import { SkillService, type LocalReviewer } from "../../src/index.ts";
import { agentWith } from "../skills/support.ts";

const PAWPRINT = `
id: shop
boundaries:
  ask_first:
    - refund
    - { capability: refund, when: has(args.brief), expires_after: 1s }
    - { capability: refund, when: args.amount > 500, approvals: 2 }
  never:
    - { capability: refund, when: args.amount > 1000, reason: Over the ceiling }
`;

/** An agent whose refunds all go to this reviewer. `paid` holds the arguments of those that ran. */
export function shopWith(review: LocalReviewer) {
  const paid: object[] = [];
  const skills = SkillService.local({ refund: (args) => void paid.push(args) });
  const { pawly, events } = agentWith({ skills, review }, PAWPRINT);
  const refund = (args: object = {}) =>
    pawly.execute({ capability: "refund", args: { amount: 50, ...args } });
  return { pawly, events, paid, refund };
}
