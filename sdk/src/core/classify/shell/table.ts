import { lazy } from "../../text/memo.ts";

/**
 * Looks names up in a table of lines `name name…: entry`. An indented line continues the one before.
 * Nothing is read until it is asked for, which keeps a short-lived process quick.
 */
export function tableOf<T>(text: string, read: (entry: string) => T): (name: string) => T | undefined {
  const rows = lazy(() => {
    const byName = new Map<string, { entry: string; value?: T }>();
    for (const line of text.trim().replace(/\n +/g, " ").split("\n")) {
      const colon = line.search(/(?<=\S): /);
      const row = { entry: line.slice(colon + 2) };
      for (const name of line.slice(0, colon).split(" ")) byName.set(name, row);
    }
    return byName;
  });
  return (name) => {
    const row = rows().get(name);
    return row && (row.value ??= read(row.entry));
  };
}
