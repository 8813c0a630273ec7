import { verify } from "node:crypto";
import { Fault } from "../../core/proof/fault.ts";
import type { Crypto } from "../../core/proof/note.ts";
import { verifyFile, type Pins, type Verified } from "../../core/proof/verify.ts";
import { readLines } from "../../runtime/audit/read-lines.ts";
import { sha256 } from "../../runtime/crypto.ts";
import { defineCommand, EXIT, type Output } from "../support/command.ts";
import { pinnedCheckpoint, pinnedKey } from "../support/pins.ts";
import { plural } from "../support/print.ts";
import { requireFile } from "../support/read-file.ts";
import { tellStory } from "../support/story.ts";

const crypto: Crypto = {
  sha256,
  verify: (key, message, signature) => verify(null, message, key, signature),
};

export const command = defineCommand({
  help: `Usage: pawly verify <file> [--key <key>] [--checkpoint <file>] [--json]

Checks a ledger export or one receipt's proof, offline. Names the first record that was changed,
removed, added or moved.

  --key <key>          The console's public key, or a file that holds it
  --checkpoint <file>  A checkpoint that you kept earlier, which this history must continue
  --json               Print the verdict as JSON

Exit code: 0 it verifies, 1 it does not, 2 it could not be checked.`,
  options: { key: { type: "string" }, checkpoint: { type: "string" } },
  positionals: [1, 1],
  run([file = ""], { key, checkpoint }) {
    requireFile(file);
    const pins: Pins = {
      key: key === undefined ? undefined : pinnedKey(key),
      checkpoint: checkpoint === undefined ? undefined : pinnedCheckpoint(checkpoint),
    };

    try {
      return passed(
        verifyFile(crypto, () => readLines(file), pins),
        pins,
      );
    } catch (error) {
      if (error instanceof Fault) return failed(file, error);
      throw error;
    }
  },
});

function failed(file: string, { code, message, place }: Fault): Output {
  return {
    exitCode: EXIT.failed,
    json: { verified: false, fault: { code, message, ...place } },
    lines: [`FAILED: ${file}${place.line === undefined ? "" : `, line ${place.line}`}: ${message}`],
  };
}

function passed(verified: Verified, pins: Pins): Output {
  const { kind, key, checkpoint, earlier } = verified;
  const notChecked = [
    !pins.key &&
      !earlier &&
      "Who signed it. The key came from the file itself, so anyone could have made both. Pin it with --key.",
    !earlier &&
      "Whether the key's holder rewrote history before signing. Pin a checkpoint that you kept with --checkpoint.",
    kind === "receipt" &&
      "Whether the console left out this receipt's latest events. It signed that it did not; a whole export shows it.",
  ].filter((text) => text !== false);
  const json = {
    verified: true,
    kind,
    public_key: key,
    checkpoint,
    continues: earlier,
    not_checked: notChecked,
  };
  const signed = [
    `Checkpoint: ${plural(checkpoint.size, "record")}, sealed at ${checkpoint.sealed_at}.`,
    `Signed by ${pins.key ? "the pinned key " : ""}${key}`,
    ...(earlier
      ? [
          `It continues the pinned checkpoint of ${plural(earlier.size, "record")}, sealed at ${earlier.sealed_at}.`,
        ]
      : []),
    ...(notChecked.length > 0 ? ["", "Not checked:", ...notChecked.map((text) => `  ${text}`)] : []),
  ];
  if (verified.kind === "export") {
    const { erased } = verified;
    const erasures = erased > 0 ? ` The content of ${erased} was erased, and each erasure is recorded.` : "";
    return {
      exitCode: EXIT.ok,
      json: { ...json, erased },
      lines: [
        `Verified: ${plural(checkpoint.size, "record")} of the ledger ${checkpoint.ledger}.${erasures}`,
        ...signed,
      ],
    };
  }
  const { action, records } = verified;
  return {
    exitCode: EXIT.ok,
    json: { ...json, action, records },
    lines: [
      `Verified: one receipt in the ledger ${checkpoint.ledger}.`,
      "",
      ...tellStory(action, records),
      "",
      ...signed,
    ],
  };
}
