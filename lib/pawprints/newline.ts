export const NEWLINE = /\r\n?|\n/;

/** The line end that a text uses. */
export function newlineOf(text: string): string {
  return NEWLINE.exec(text)?.[0] ?? "\n";
}
