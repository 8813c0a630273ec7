import type { Queryable } from "@/lib/db/database.ts";
import type { Skill } from "@/lib/db/generated/client.ts";
import type { Use } from "../views.ts";
import { addAt, figuresOf, firstKeptDay } from "./tally.ts";

const TALLIES = `
  SELECT u.name_key, u.agent, u.hosted, json_agg(u.counts)::text AS days
  FROM json_array_elements_text($2::text::json) AS wanted (name_key), LATERAL (
    SELECT * FROM skill_uses WHERE project_id = $1 AND name_key = wanted.name_key AND day >= $3::text::int OFFSET 0
  ) u GROUP BY 1, 2, 3`;

interface Row {
  name_key: string;
  agent: string;
  hosted: boolean;
  days: string;
}

/** The work grows with the skills asked for, and not with their receipts. */
export async function useOf(
  { sql }: Queryable,
  projectId: string,
  skills: readonly Skill[],
): Promise<(skill: Skill) => Use> {
  const names = JSON.stringify([...new Set(skills.map(({ nameKey }) => nameKey))]);
  const rows = await sql<Row>(TALLIES, [projectId, names, String(firstKeptDay())]);
  return ({ nameKey, kind, agent }) => {
    const tally: number[] = [];
    for (const row of rows) {
      if (row.name_key !== nameKey || row.hosted !== (kind === "hosted") || (agent && row.agent !== agent))
        continue;
      for (const day of JSON.parse(row.days) as number[][])
        day.forEach((count, place) => addAt(tally, place, count));
    }
    return figuresOf(tally);
  };
}
