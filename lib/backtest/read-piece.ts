import { onlyRow, type Sql } from "@/lib/db/database.ts";
import type { Action } from "@/sdk/src/core/action/action.ts";

/** Short pieces, since the embedded database does nothing else meanwhile. */
const PIECE_EVENTS = 2_000;
const PIECE_ACTIONS = 400;
const PIECE_BYTES = 2 ** 20;

// Most actions were allowed and completed, and most of their text, from the decision on, tells a replay nothing.
// An erased one has no reasons, and so stays whole.
const DECISION = `,"decision":{"decision":`;
const BRIEF_ENDING = `${DECISION}"allow","reasons":[]}}}`;
/** The cut relies on the order of keys only for speed: if one of these is lost, the piece is read whole. */
const NEEDED = ["id", "source", "status", "created_at", "updated_at", "record"] satisfies (keyof Action)[];

// One text of lines, which the drivers take in much faster than rows.
const pieceSql = (line: string): string => `
  SELECT string_agg(${line}, E'\\n') AS lines, max(seq)::float8 AS last FROM (
    SELECT seq, status, version, source, state, sum(octet_length(state)) OVER (ORDER BY seq ROWS UNBOUNDED PRECEDING) AS bytes
    FROM actions WHERE project_id = $1 AND agent = $2 AND seq > $3::text::bigint AND seq <= $4::text::bigint
    ORDER BY seq LIMIT ${PIECE_ACTIONS}
  ) a WHERE bytes - octet_length(state) < ${PIECE_BYTES}`;

const WHOLE = pieceSql("state");
const BRIEF = pieceSql(`CASE WHEN status = 'completed' AND version = 2 AND source <> 'import'
  THEN split_part(state, '${DECISION}"allow","reasons":[{', 1) ELSE state END`);

interface Piece {
  /** A record that was simply allowed and completed may hold no more than that and its request. */
  actions: Action[];
  /** The ledger position up to which the agent has no others. */
  end: number;
}

/** The agent's next actions after a ledger position, and not beyond `size`. */
export async function readPiece(
  sql: Sql,
  { projectId, agent, size }: { projectId: string; agent: string; size: number },
  after: number,
  pause: () => Promise<void>,
): Promise<Piece> {
  const limit = Math.min(size, after + PIECE_EVENTS);
  const read = async (statement: string, parse: (line: string) => Action): Promise<Piece> => {
    await pause();
    const { lines, last } = onlyRow(
      await sql<{ lines: string | null; last: number | null }>(statement, [
        projectId,
        agent,
        String(after),
        String(limit),
      ]),
    );
    await pause();
    return { actions: lines?.split("\n").map(parse) ?? [], end: last ?? limit };
  };
  try {
    return await read(BRIEF, parseBrief);
  } catch (error) {
    // A cut inside an argument that looks like a decision leaves a bracket open.
    if (!(error instanceof SyntaxError)) throw error;
    return read(WHOLE, (line) => JSON.parse(line) as Action);
  }
}

function parseBrief(line: string): Action {
  const action = JSON.parse(line.includes(DECISION) ? line : line + BRIEF_ENDING) as Action;
  const isWhole = NEEDED.every((key) => key in action) && "request" in action.record;
  if (!isWhole) throw new SyntaxError("What a replay needs comes after the decision.");
  return action;
}
