import { lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { suggestFrom } from "../../core/pawprint/suggest.ts";
import { TEMPLATES, type Template } from "../../core/templates/index.ts";
import { CommandError, defineCommand, EXIT } from "../support/command.ts";

const YAML = /\.ya?ml$/i;
const NAMES = TEMPLATES.map(({ name }) => name);

export const command = defineCommand({
  help: `Usage: pawly init [file.yaml | folder] [--template NAME] [--json]

Writes a Pawprint to start from (worker.yaml, unless you name one) and a test file beside it.
If either exists, it writes nothing.

  --template NAME  One of ${NAMES.join(", ")}; support if left out
  --json           Print the files' names as JSON

Exit code: 0 written, 2 a file exists or can't be written.`,
  options: { template: { type: "string" } },
  positionals: [0, 1],
  run([target = "."], { template: name = "support" }) {
    const template = TEMPLATES.find((each) => each.name === name);
    if (!template)
      throw new CommandError("usage", `There is no template "${name}". ${suggestFrom(name, NAMES)}`);
    const pawprint = YAML.test(target) ? target : join(target, "worker.yaml");
    const tests = pawprint.replace(YAML, ".test$&");
    const taken = [pawprint, tests].find((path) => lstatSync(path, { throwIfNoEntry: false }));
    if (taken) throw new CommandError("file_exists", `${taken} exists already, so nothing was written.`);

    mkdirSync(dirname(pawprint), { recursive: true });
    writeFileSync(pawprint, starterPawprint(pawprint, template), { flag: "wx" });
    writeFileSync(tests, starterTests(pawprint, template), { flag: "wx" });
    const argument = /^[\w./\\-]+$/.test(tests) ? tests : JSON.stringify(tests);
    const lines = [
      `Wrote ${pawprint} and ${tests}.`,
      `Edit them, then run: npx --no-install pawly test ${argument}`,
    ];
    return { exitCode: EXIT.ok, json: { pawprint, tests }, lines };
  },
});

function starterPawprint(path: string, template: Template): string {
  const schema = relative(dirname(path), resolve("node_modules/pawly/pawprint.schema.json")).replaceAll(
    sep,
    "/",
  );
  const id =
    basename(path)
      .replace(YAML, "")
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-") ?? "worker";
  return `# yaml-language-server: $schema=${encodeURI(schema)}\n${template.source(id)}`;
}

function starterTests(path: string, template: Template): string {
  return `pawprint: ${JSON.stringify(basename(path))}

# "expect" is allow, ask, deny or no_match.
tests:
${template.tests}`;
}
