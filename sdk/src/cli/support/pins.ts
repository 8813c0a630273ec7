import { isJsonObject } from "../../core/json.ts";
import { readCheckpoint } from "../../core/proof/checkpoint.ts";
import { parseObject } from "../../core/proof/file.ts";
import { isVerifierKey } from "../../core/proof/note.ts";
import { sha256 } from "../../runtime/crypto.ts";
import { CommandError } from "./command.ts";
import { parseFile } from "./read-file.ts";

/** A file's whole text, or one field of it if it is an answer of the API, a webhook's body or an export's header. */
function savedValue(file: string, field: string): string {
  return parseFile(file, (text) => {
    const saved = parseObject(text);
    const value = saved ? (isJsonObject(saved.data) ? saved.data : saved)[field] : text;
    return typeof value === "string" ? value.trim() : "";
  });
}

export function pinnedKey(keyOrFile: string): string {
  const key = keyOrFile.startsWith("pawly+") ? keyOrFile : savedValue(keyOrFile, "public_key");
  if (isVerifierKey(sha256, key)) return key;
  throw new CommandError(
    "invalid_key",
    `${keyOrFile} is not a whole public key. Copy it from the console's Ledger page.`,
  );
}

export function pinnedCheckpoint(file: string): string {
  const note = `${savedValue(file, "checkpoint").replaceAll(/[ \t]*(\r\n?|\n)/g, "\n")}\n`;
  if (readCheckpoint(note)) return note;
  throw new CommandError("invalid_file", `${file} holds no checkpoint.`);
}
