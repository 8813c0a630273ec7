// Entries are stored many to a row, since most belong to an id that occurs once. A page is a line break and
// then a line for each entry: its key, a tab, its payload. A page is found by its last key.
import type { Sql } from "@/lib/db/database.ts";
import type { Entry } from "./keys.ts";

/** Three fit in one of PostgreSQL's blocks. */
const PAGE_LENGTH = 2_500;
/** The embedded database does nothing else during a statement. */
const PAGES_AT_ONCE = 128;
const LENGTH_AT_ONCE = PAGES_AT_ONCE * PAGE_LENGTH;

export interface StoredPage {
  last: string;
  data: string;
}

const INSERT = `
  WITH segment AS (SELECT id FROM search_segments WHERE id = $1::text::bigint FOR KEY SHARE), inserted AS (
    INSERT INTO search_pages (segment_id, last_key, data)
    SELECT * FROM segment, unnest(string_to_array($2::text, chr(2)), string_to_array($3::text, chr(2)))
  ) SELECT 1 FROM segment`;

const NEXT = `SELECT last_key AS last, data FROM search_pages
  WHERE segment_id = $1::text::bigint AND last_key > $2 ORDER BY last_key LIMIT ${PAGES_AT_ONCE}`;

function pageOfEntries(entries: readonly Entry[]): StoredPage {
  let data = "\n";
  for (const [key, payload] of entries) data += `${key}\t${payload}\n`;
  return { last: (entries.at(-1) as Entry)[0], data };
}

/** The entries of a page whose keys start with `prefix`. */
export function entriesOf(data: string, prefix = ""): Entry[] {
  const entries: Entry[] = [];
  let at = data.indexOf(`\n${prefix}`) + 1;
  while (at > 0 && at < data.length && data.startsWith(prefix, at)) {
    const tab = data.indexOf("\t", at);
    const end = data.indexOf("\n", tab);
    entries.push([data.slice(at, tab), data.slice(tab + 1, end)]);
    at = end + 1;
  }
  return entries;
}

/** Sorted entries as pages, as many at a time as one statement should write. None is a chance to pause. */
export function* paginate(sorted: Iterable<Entry[]>): Generator<StoredPage[]> {
  let pages: StoredPage[] = [];
  let page: Entry[] = [];
  let [pageLength, length] = [0, 0];
  for (const entries of sorted) {
    for (const entry of entries) {
      const entryLength = entry[0].length + entry[1].length + 2;
      if (page.length > 0 && pageLength + entryLength > PAGE_LENGTH) {
        pages.push(pageOfEntries(page));
        length += pageLength;
        [page, pageLength] = [[], 0];
      }
      if (length >= LENGTH_AT_ONCE) {
        yield pages;
        [pages, length] = [[], 0];
      }
      page.push(entry);
      pageLength += entryLength;
    }
    yield [];
  }
  if (page.length > 0) yield [...pages, pageOfEntries(page)];
}

/** False if the segment is gone. */
export async function insertPages(sql: Sql, segmentId: number, pages: StoredPage[]): Promise<boolean> {
  const columns = (["last", "data"] as const).map((column) => pages.map((page) => page[column]).join("\x02"));
  return (await sql(INSERT, [String(segmentId), ...columns])).length > 0;
}

export async function* allPages(sql: Sql, segmentId: number): AsyncGenerator<StoredPage[]> {
  for (let after: string | undefined = ""; after !== undefined;) {
    const pages: StoredPage[] = await sql<StoredPage>(NEXT, [String(segmentId), after]);
    after = pages[PAGES_AT_ONCE - 1]?.last;
    yield pages;
  }
}
