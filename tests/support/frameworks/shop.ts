import { z } from "zod";

// LangChain sends traces wherever the environment says.
for (const name of Object.keys(process.env)) if (/^LANG(SMITH|CHAIN)_/.test(name)) delete process.env[name];

/** The model writes an amount, and the tools get it in cents. */
export const SHAPE = {
  amount: z
    .number()
    .refine((amount) => amount !== 13, "13 is not an amount we pay")
    .overwrite((amount) => amount * 100),
};

export const pawprint = `id: support-worker
boundaries:
  auto: ["*_reply"]
  ask_first: ["*_refund"]
  never: ["*_customer"]
`;

export const TOOL_NAMES = ["safe_reply", "issue_refund", "delete_customer"];

/** One step of a scripted model is a list of these. */
export const call = (name: string, amount: number, id = `call_${crypto.randomUUID()}`) => ({
  name,
  args: { amount },
  id,
});

export function newShop() {
  const runs: string[] = [];
  const execute =
    (name: string) =>
    async ({ amount }) => {
      runs.push(`${name} ${amount}`);
      return `did ${name} ${amount}`;
    };
  return { runs, execute };
}
