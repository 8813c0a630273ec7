import { onlyRow, type Sql } from "@/lib/db/database.ts";
import type { Action } from "@/sdk/src/core/action/action.ts";

/** Short pieces, since the embedded database does nothing else meanwhile. */
const PIECE_ACTIONS = 400;
const PIECE_BYTES = 2 ** 20;

// Most actions were allowed and completed, and most of their text, from the decision on, tells a replay nothing.
// An erased one has no reasons, and so stays whole.
const DECISION = `,"decision":{"decision":`;
const BRIEF = `CASE WHEN status = 'completed' AND version = 2 AND source <> 'import'
  THEN split_part(state, '${DECISION}"allow","reasons":[{', 1) ELSE state END`;
const BRIEF_ENDING = `${DECISION}"allow","reasons":[]}}}`;

// One text of lines, which the drivers take in much faster than rows.
const pieceSql = (order: "ASC" | "DESC", line: string): string => `
  SELECT string_agg(${line}, E'\\n') AS lines, ${order === "ASC" ? "max" : "min"}(seq)::float8 AS last FROM (
    SELECT seq, status, version, source, state,
      sum(octet_length(state)) OVER (ORDER BY seq ${order} ROWS UNBOUNDED PRECEDING) AS bytes
    FROM actions WHERE project_id = $1 AND agent = $2 AND seq BETWEEN $3::text::bigint AND $4::text::bigint
    ORDER BY seq ${order} LIMIT ${PIECE_ACTIONS}
  ) a WHERE bytes - octet_length(state) < ${PIECE_BYTES}`;

const PIECES = {
  brief: pieceSql("ASC", BRIEF),
  oldest: pieceSql("ASC", "state"),
  newest: pieceSql("DESC", "state"),
};

export interface Piece {
  actions: Action[];
  /** The last one's ledger position. */
  last: number | null;
}

/** From the oldest, a record that was simply allowed and completed may hold no more than that and its request. */
export async function readPiece(
  sql: Sql,
  from: "oldest" | "newest",
  parameters: string[],
  pause: () => Promise<void>,
): Promise<Piece> {
  const read = async (kind: keyof typeof PIECES, parse: (line: string) => Action): Promise<Piece> => {
    const { lines, last } = onlyRow(
      await sql<{ lines: string | null; last: number | null }>(PIECES[kind], parameters),
    );
    await pause();
    return { actions: lines?.split("\n").map(parse) ?? [], last };
  };
  try {
    if (from === "oldest") return await read("brief", parseBrief);
  } catch (error) {
    // A cut inside an argument that looks like a decision leaves a bracket open.
    if (!(error instanceof SyntaxError)) throw error;
  }
  return read(from, (line) => JSON.parse(line) as Action);
}

function parseBrief(line: string): Action {
  const action = JSON.parse(line.includes(DECISION) ? line : line + BRIEF_ENDING) as Action;
  if (!action.record.request) throw new SyntaxError("The record's decision comes before its request.");
  return action;
}
