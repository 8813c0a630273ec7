export interface Filter {
  name: string;
  value: string;
}

/** A name and a colon start a filter, unless slashes follow as in an address. Quotes keep spaces and colons. */
const PART = /(?:(?<name>-?[a-z][a-z_.]*):(?!\/\/))(?:"(?<quoted>[^"]*)"?|(?<bare>\S*))|"[^"]*"?|\S+/gi;

/** Parts a search into its free text and its filters. It has no imports, so the search box uses it too. */
export function splitQuery(query: string): { text: string; filters: Filter[] } {
  const words: string[] = [];
  const filters: Filter[] = [];
  for (const match of query.replaceAll(/[“”]/g, '"').matchAll(PART)) {
    const { name, quoted, bare } = match.groups ?? {};
    if (name === undefined) words.push(match[0]);
    else filters.push({ name: name.toLowerCase(), value: quoted ?? bare ?? "" });
  }
  return { text: words.join(" "), filters };
}

export function joinQuery(text: string, filters: readonly Filter[]): string {
  const written = filters.map(({ name, value }) => `${name}:${/\s/.test(value) ? `"${value}"` : value}`);
  return [...written, text].join(" ").trim();
}
