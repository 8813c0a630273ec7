import type { Sql } from "@/lib/db/database.ts";
import type { Entry } from "./keys.ts";
import { entriesOf, type StoredPage } from "./pages.ts";
import type { Segment } from "./segments.ts";

// These keep a statement short, so that the clock is checked often and the embedded database serves others.
const REQUESTS_AT_ONCE = 96;
const PAGES_A_REQUEST = 16;
/** No key has it, and it sorts after every character that keys have. */
const LAST = "\uffff";

// The pages that end from `low` up to `high`, and the next. One without the wanted text stays in the database.
const READ = `
  SELECT r.n, p.last_key AS last, p.data
  FROM json_to_recordset($1::text::json) AS r (n int, segment bigint, low text, high text, wanted text),
    LATERAL (
      SELECT last_key, data FROM search_pages WHERE segment_id = r.segment AND last_key >= r.low
        AND last_key <= coalesce(
          (SELECT min(last_key) FROM search_pages WHERE segment_id = r.segment AND last_key >= r.high), r.high)
      ORDER BY last_key LIMIT ${PAGES_A_REQUEST}
    ) p
  WHERE strpos(p.data, r.wanted) > 0`;

interface Request {
  range: { segment: number; low: string; high: string; wanted: string };
  resolve(pages: StoredPage[]): void;
  reject(error: unknown): void;
}

/** Reads entries for one search. What is asked of many segments at the same time goes into one statement. */
export class IndexReader {
  readonly #sql: Sql;
  readonly #checkTime: () => void;
  readonly #waiting: Request[] = [];
  #isReading = false;

  /** `checkTime` throws when the search must stop. */
  constructor(sql: Sql, checkTime: () => void) {
    this.#sql = sql;
    this.#checkTime = checkTime;
  }

  /** The first entry from `key` on, if its key starts with `prefix`. */
  async seek(segment: Segment, key: string, prefix: string): Promise<Entry | undefined> {
    const [page] = await this.#pages(segment, key, key, prefix);
    return page && entriesOf(page.data, prefix).find(([found]) => found >= key);
  }

  /** The payload under exactly this key. */
  async get(segment: Segment, key: string): Promise<string | undefined> {
    return (await this.seek(segment, key, `${key}\t`))?.[1];
  }

  /** The entries whose keys start with `prefix`, some at a time. */
  async *scan(segment: Segment, prefix: string): AsyncGenerator<Entry[]> {
    for (let low: string | undefined = prefix; low !== undefined;) {
      const pages = await this.#pages(segment, low, prefix + LAST, prefix);
      const last: string | undefined = pages[PAGES_A_REQUEST - 1]?.last;
      low = last?.startsWith(prefix) ? `${last}\x01` : undefined;
      yield pages.flatMap(({ data }) => entriesOf(data, prefix));
    }
  }

  #pages({ id }: Segment, low: string, high: string, prefix: string): Promise<StoredPage[]> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ range: { segment: id, low, high, wanted: `\n${prefix}` }, resolve, reject });
      if (!this.#isReading) void this.#readAll();
    });
  }

  async #readAll(): Promise<void> {
    this.#isReading = true;
    // Each pause lets those who were just answered ask their next question.
    for (await new Promise(setImmediate); this.#waiting.length > 0; await new Promise(setImmediate)) {
      const requests = this.#waiting.splice(0, REQUESTS_AT_ONCE);
      try {
        this.#checkTime();
        const ranges = JSON.stringify(requests.map(({ range }, n) => ({ n, ...range })));
        const found = requests.map((): StoredPage[] => []);
        for (const page of await this.#sql<StoredPage & { n: number }>(READ, [ranges]))
          found[page.n]?.push(page);
        requests.forEach(({ resolve }, n) => resolve(found[n] as StoredPage[]));
      } catch (error) {
        for (const { reject } of [...requests, ...this.#waiting.splice(0)]) reject(error);
      }
    }
    this.#isReading = false;
  }
}
