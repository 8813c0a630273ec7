import { z } from "zod";
import { operation, personOf, requirePermission, type ProjectScope } from "@/lib/access/scope.ts";
import { recordChange } from "@/lib/ledger/record-change.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { MAX_WEIGHT, weigh } from "@/lib/platform/json-weight.ts";
import { roomForBody } from "@/lib/platform/memory-budget.ts";
import type { Upload } from "@/lib/platform/transfer.ts";
import type { Intake } from "@/sdk/src/core/audit/intake.ts";
import { LineSplitter, type Line } from "@/sdk/src/core/audit/lines.ts";
import { parsePythonJson } from "@/sdk/src/core/audit/python-json.ts";
import { PIECE_EVENTS, Receiver } from "./receiver.ts";

const PIECE_WEIGHT = 4 * 2 ** 20;

const TOO_LONG = { code: "line_too_long", message: "It is over 16 MB, or holds too many values." };
const TORN = {
  code: "torn_line",
  message: "The last line is cut off. If the file is still being written, import it again later.",
};

export const importInput = z.object({
  name: z.string().max(255).optional().describe("The file's name, for the record of this import."),
});

/** What was taken before a break stays, and is recorded too. */
export const importFile = operation(
  "receipts:import",
  async (scope: ProjectScope, { name, body }: z.infer<typeof importInput> & Upload): Promise<Intake> => {
    const { platform, project } = scope;
    const receiver = new Receiver({ platform, projectId: project.id, source: "import" });
    const { intake } = receiver;
    let whole = false;
    try {
      await readInto(receiver, scope, body);
      whole = true;
    } finally {
      const { accepted, duplicates, skipped } = intake;
      const data = { name: name ?? null, accepted, duplicates, skipped, whole };
      if (accepted + duplicates > 0) {
        await platform.db.transaction((tx) =>
          recordChange(tx, project.id, { type: "receipts_imported", actor: personOf(scope), data }),
        );
      }
    }
    const [first] = intake.problems;
    // One line alone may be the first write, torn.
    if (intake.accepted + intake.duplicates === 0 && first && first.code !== TORN.code) {
      refuse(
        "invalid_request",
        `No line could be imported. Line ${first.line}: ${first.message} An audit file is UTF-8, with one JSON event to a line.`,
      );
    }
    return intake;
  },
);

async function readInto(receiver: Receiver, scope: ProjectScope, body: Upload["body"]): Promise<void> {
  const flush = async (): Promise<void> => {
    // An upload can outlast its sender's right to make it.
    requirePermission(await scope.recheck(), "receipts:import");
    await receiver.flush();
  };
  // Lines wait as text, and are parsed a piece at a time, so that a slow sender holds no parsed event.
  const piece: (Line & { isLast: boolean })[] = [];
  let weight = 0;
  const takePiece = async (): Promise<void> => {
    const release = await roomForBody(scope.project.id, weight, { patient: true });
    weight = 0;
    try {
      for (const { line, text, isLast } of piece.splice(0)) {
        const value = parsePythonJson(text ?? "");
        if (text === undefined) receiver.skip({ line }, TOO_LONG);
        else if (isLast && value === undefined && text.startsWith("{")) receiver.skip({ line }, TORN);
        else if (receiver.add({ line }, value, text.length)) await flush();
      }
      await flush();
    } finally {
      release();
    }
  };
  const take = async (lines: Line[], isLast: boolean): Promise<void> => {
    for (const { line, text } of lines) {
      const own = weigh(text ?? "");
      piece.push({ line, text: own > MAX_WEIGHT ? undefined : text, isLast });
      weight += own > MAX_WEIGHT ? 0 : own;
      if (weight > PIECE_WEIGHT || piece.length >= PIECE_EVENTS) await takePiece();
    }
  };
  const splitter = new LineSplitter();
  for await (const chunk of body) await take(splitter.push(chunk), false);
  await take(splitter.end(), true);
  await takePiece();
}
