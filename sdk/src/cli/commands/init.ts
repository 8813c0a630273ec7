import { lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { CommandError, defineCommand, EXIT } from "../support/command.ts";

const YAML = /\.ya?ml$/i;

export const command = defineCommand({
  help: `Usage: pawly init [file.yaml | folder] [--json]

Writes a Pawprint to start from (worker.yaml, unless you name one) and a test file beside it.
If either exists, it writes nothing.

  --json  Print the files' names as JSON

Exit code: 0 written, 2 a file exists or can't be written.`,
  options: {},
  positionals: [0, 1],
  run([target = "."]) {
    const pawprint = YAML.test(target) ? target : join(target, "worker.yaml");
    const tests = pawprint.replace(YAML, ".test$&");
    const taken = [pawprint, tests].find((path) => lstatSync(path, { throwIfNoEntry: false }));
    if (taken) throw new CommandError("file_exists", `${taken} exists already, so nothing was written.`);

    mkdirSync(dirname(pawprint), { recursive: true });
    writeFileSync(pawprint, starterPawprint(pawprint), { flag: "wx" });
    writeFileSync(tests, starterTests(pawprint), { flag: "wx" });
    const argument = /^[\w./\\-]+$/.test(tests) ? tests : JSON.stringify(tests);
    const lines = [
      `Wrote ${pawprint} and ${tests}.`,
      `Edit them, then run: npx --no-install pawly test ${argument}`,
    ];
    return { exitCode: EXIT.ok, json: { pawprint, tests }, lines };
  },
});

function starterPawprint(path: string): string {
  const schema = relative(dirname(path), resolve("node_modules/pawly/pawprint.schema.json")).replaceAll(
    sep,
    "/",
  );
  const id =
    basename(path)
      .replace(YAML, "")
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-") ?? "worker";
  return `# yaml-language-server: $schema=${encodeURI(schema)}
id: "${id}"

# What the agent may ask for.
capabilities:
  - name: lookup_order
    description: Look up an order and its status
    read_only: true
  - name: issue_refund
    description: Refund an order to the customer
    title: "Refund {args.amount} on order {args.order_id}"
    input:
      type: object
      required: [order_id, amount]
      properties:
        order_id: { type: string }
        amount: { type: number, minimum: 0 }

# The strictest entry that matches a call wins, whatever the order.
boundaries:
  auto:
    - lookup_order
    - issue_refund
  ask_first:
    - { capability: issue_refund, when: args.amount > 20 }
  never:
    - delete_customer

# For a call that no entry matches.
default: ask_first
`;
}

function starterTests(path: string): string {
  return `pawprint: ${JSON.stringify(basename(path))}

# "expect" is allow, ask, deny or no_match.
tests:
  - name: a small refund runs
    capability: issue_refund
    args: { order_id: "A-100", amount: 20 }
    expect: allow
  - name: a larger refund needs a person
    capability: issue_refund
    args: { order_id: "A-100", amount: 20.01 }
    expect: ask
  - name: customers are never deleted
    goal: delete this customer
    routes_to: delete_customer
    expect: deny
  - name: an unrelated goal runs nothing
    goal: book a flight
    expect: no_match
`;
}
