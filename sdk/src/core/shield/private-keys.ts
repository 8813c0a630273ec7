import { isRandom } from "./randomness.ts";
import { eachMatch, spanOf, type Span } from "./spans.ts";

const BEGIN = /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
const END = /-----END [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
const PIECE =
  /\\[nr]|Proc-Type: 4,ENCRYPTED|DEK-Info: [A-Z0-9-]{1,20},[0-9A-F]{16,32}|=?[A-Za-z0-9+/]+={0,2}|\S/g;
const LONG_LINE = 16;
const KIND = "private_key";

/** `reboot` and `/sbin/halt` are valid base64 too. Random bytes differ from them by their capitals. */
function isKeyMaterial(piece: string): boolean {
  if (piece.endsWith("=")) return piece.length > 1;
  const capitals = piece.length - piece.replace(/[A-Z]/g, "").length;
  if (capitals < 2) return false;
  return !piece.includes("/") || (piece.length >= LONG_LINE && capitals >= piece.length / 8);
}

/** A block of nothing but key material goes whole. In any other, only the key material goes. */
export function findPrivateKeys(text: string, into: Span[]): void {
  if (!text.includes("PRIVATE KEY")) return;
  eachMatch(BEGIN, text, (begin) => {
    const bodyStart = BEGIN.lastIndex;
    END.lastIndex = bodyStart;
    const end = END.exec(text);
    const blockEnd = end ? END.lastIndex : text.length;
    BEGIN.lastIndex = blockEnd;

    const lines: Span[] = [];
    let pure = true;
    eachMatch(PIECE, text.slice(bodyStart, end?.index), (match) => {
      const [piece] = match;
      if (piece === "\\n" || piece === "\\r") return;
      if (!isKeyMaterial(piece)) pure = false;
      else if (pure || (piece.length >= LONG_LINE && isRandom(piece))) lines.push(spanOf(match, KIND));
    });

    if (pure && lines.length > 0) into.push({ start: begin.index, end: blockEnd, kind: KIND });
    else
      for (const { start, end } of lines)
        into.push({ start: bodyStart + start, end: bodyStart + end, kind: KIND });
  });
}
