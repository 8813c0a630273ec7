/** Each takes memory in every connection, and a query that is put together from a search has no end of forms. */
const MOST_STATEMENTS = 500;

/** Names for prepared statements, which are parsed once for each connection. Past the limit, a text gets none. */
export function statementNames(): (text: string) => string | undefined {
  const names = new Map<string, string>();
  return (text) => {
    if (!names.has(text) && names.size < MOST_STATEMENTS) names.set(text, `pawly_${names.size}`);
    return names.get(text);
  };
}
