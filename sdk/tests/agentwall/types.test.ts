import { join } from "node:path";
import { expect, it } from "vitest";
import { node, SDK } from "../cli/support.ts";

it("has types that take the frameworks' own", () => {
  const flags = "--ignoreConfig --noEmit --strict --skipLibCheck --module nodenext --target es2022".split(
    " ",
  );
  const tsc = join(SDK, "../node_modules/typescript/bin/tsc");
  expect(node(import.meta.dirname, tsc, ...flags, "usage.ts")).toMatchObject({ status: 0, stdout: "" });
}, 120_000);
