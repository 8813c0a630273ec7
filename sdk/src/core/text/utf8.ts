/** A file's text. Throws if it was saved in another encoding, rather than replace its accented letters. */
export function decodeUtf8(bytes: Uint8Array | ArrayBuffer, file: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new Error(`${file} is not UTF-8 text. Save it as UTF-8.`, { cause });
  }
}
