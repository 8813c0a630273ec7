import { perConsole, type Platform } from "@/lib/platform/platform.ts";

const MOST_QUESTIONS = 200;

interface Asker<Row> {
  resolve(row: Row): void;
  reject(error: unknown): void;
}

/**
 * A read that thousands of held requests may make at the same moment. A project has one such statement under way,
 * for all who asked before it began, so they leave the other connections to commits.
 * `select` gives one row for the question `q`, which has these `columns`. $1 is the project.
 */
export function sharedRead<Question, Row>(
  name: string,
  columns: string,
  select: string,
): (platform: Platform, projectId: string, question: Question) => Promise<Row> {
  const statement = `
    SELECT found.* FROM ROWS FROM (json_to_recordset($2::text::json) AS (${columns})) WITH ORDINALITY AS q,
      LATERAL (${select}) found
    ORDER BY q.ordinality`;
  /** For each project, by the question's JSON. */
  const waiting = perConsole(name, () => new Map<string, Map<string, Asker<Row>[]>>());

  async function answerAll(
    platform: Platform,
    projectId: string,
    askers: Map<string, Asker<Row>[]>,
  ): Promise<void> {
    waiting(platform).set(projectId, askers);
    while (askers.size > 0) {
      const turn = [...askers].slice(0, MOST_QUESTIONS);
      for (const [question] of turn) askers.delete(question);
      const rows = platform.db.sql<Row>(statement, [
        projectId,
        `[${turn.map(([question]) => question).join()}]`,
      ]);
      turn.forEach(([, same], index) => {
        for (const { resolve, reject } of same) rows.then((all) => resolve(all[index] as Row), reject);
      });
      await Promise.allSettled([rows]);
      // The embedded database never yields to the network, so without this nobody would ever join.
      await new Promise(setImmediate);
    }
    waiting(platform).delete(projectId);
  }

  return (platform, projectId, question) =>
    new Promise((resolve, reject) => {
      const busy = waiting(platform).get(projectId);
      const askers = busy ?? new Map<string, Asker<Row>[]>();
      const json = JSON.stringify(question);
      const same = askers.get(json) ?? [];
      same.push({ resolve, reject });
      askers.set(json, same);
      if (!busy) void answerAll(platform, projectId, askers);
    });
}
