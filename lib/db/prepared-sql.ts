import { parse, protocol, type PGlite } from "@electric-sql/pglite";
import type { Sql } from "./database.ts";
import { statementNames } from "./statement-names.ts";

const { serialize } = protocol;

/** PGlite's own `query` plans a statement anew each time, which takes longer than running most of ours. */
export function preparedSql(pglite: PGlite): Sql {
  const nameOf = statementNames();
  const prepared = new Set<string>();
  const exchange = (...messages: Uint8Array[]): ReturnType<PGlite["execProtocolStream"]> =>
    pglite.execProtocolStream(Buffer.concat([...messages, serialize.sync()]), { syncToFs: false });

  return <Row>(text: string, parameters: readonly string[] = []) =>
    // The lock that `query` takes, so that this never lands inside someone's transaction.
    pglite._runExclusiveTransaction(async () => {
      const name = nameOf(text);
      if (!name || !prepared.has(name)) await exchange(serialize.parse({ name, text }));
      if (name) prepared.add(name);
      const answer = await exchange(
        serialize.bind({ statement: name, values: [...parameters] }),
        serialize.describe({ type: "P" }),
        serialize.execute(),
      );
      return (parse.parseResults(answer, pglite.parsers)[0]?.rows ?? []) as Row[];
    });
}
