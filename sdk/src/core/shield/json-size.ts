const ONE_BYTE_EACH = /^[ !#-[\]-~]*$/;
const SHORT_ESCAPES = '"\\\b\f\n\r\t';
const QUOTE = 0x22;
const BACKSLASH = 0x5c;

function characterBytes(character: string): number {
  if (character.length === 2) return 4;
  if (SHORT_ESCAPES.includes(character)) return 2;
  const code = character.charCodeAt(0);
  if (code < 0x20 || (code >= 0xd800 && code <= 0xdfff)) return 6;
  return code < 0x80 ? 1 : code < 0x800 ? 2 : 3;
}

/** The UTF-8 bytes that a string takes in JSON, without its quotes. */
export function jsonBytes(text: string): number {
  if (ONE_BYTE_EACH.test(text)) return text.length;
  let bytes = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.codePointAt(at) ?? 0;
    // Most characters need no string made of them.
    const isPlain = code >= 0x20 && code < 0x80 && code !== QUOTE && code !== BACKSLASH;
    bytes += isPlain ? 1 : characterBytes(String.fromCodePoint(code));
    if (code > 0xffff) at++;
  }
  return bytes;
}

/** The longest start of a string that takes at most this many bytes in JSON. */
export function startWithin(text: string, bytes: number): string {
  let length = 0;
  for (const character of text) {
    if ((bytes -= characterBytes(character)) < 0) break;
    length += character.length;
  }
  return text.slice(0, length);
}
