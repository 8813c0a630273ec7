import { codePointsOf, splitAtHidden } from "@/lib/platform/hidden-characters.ts";
import { shortened } from "@/lib/platform/shortened.ts";

// An agent writes most of what a message says, so its text is made unable to pass for the message's own.

/** With line breaks, and with invisible and direction-changing characters, written out. */
export function oneLine(text: string, most: number): string {
  const flat = shortened(text, most).replace(/\r?\n/g, "↵").replaceAll("\t", " ");
  const pieces = splitAtHidden(flat).map((piece, place) => (place % 2 ? `[${codePointsOf(piece)}]` : piece));
  return shortened(pieces.join(""), most);
}

/** Mail programs and Slack turn addresses into links by themselves. `args.amount` and `notes.txt` are left be. */
function withoutLinks(text: string): string {
  return text.replace(/\S+/g, (word) =>
    /:\/\/|\bwww\.|\bmailto:|[\p{L}\p{N}]\.\p{L}{2,}[/?#:]\S/iu.test(word) ? defanged(word) : word,
  );
}

/** Leaves not even a bare domain. */
export function defanged(text: string): string {
  return text.replace(/:(?=\/\/)|(?<=\bmailto):|(?<=\S)\.(?=\p{L})/giu, "[$&]");
}

export function inert(text: string, most: number): string {
  return shortened(withoutLinks(oneLine(text, most)), most);
}
