const SEPARATOR = "\x1e";
const NULL = "\x1f";

/** Numbers, JSON, and text with no control characters. */
type Cell = string | number | undefined;

type Column<Row, Shared> = [type: string, of: (row: Row, shared: Shared) => Cell];

/** Many rows as one parameter. PostgreSQL reads them twice as fast as JSON, where JSON has to be escaped again. */
export class PackedRows<Row, Shared = void> {
  readonly #columns: [string, Column<Row, Shared>][];

  constructor(columns: Record<string, Column<Row, Shared>>) {
    this.#columns = Object.entries(columns);
  }

  /** What to put after FROM, for the rows in the parameter of this number. */
  from(parameter: number): string {
    const slices = this.#columns.map(
      ([, [type]], index) => `(cells[${index} * n + 1 : ${index + 1} * n])::${type}[]`,
    );
    return `(
      SELECT unpacked.* FROM string_to_array($${parameter}::text, chr(30), chr(31)) AS cells,
        LATERAL (SELECT cardinality(cells) / ${slices.length} AS n) size,
        unnest(${slices.join()}) AS unpacked (${this.#columns.map(([name]) => name).join()})
    )`;
  }

  pack(rows: readonly Row[], shared: Shared): string {
    const cells: (string | number)[] = [];
    for (const [name, [, cellOf]] of this.#columns) {
      for (const row of rows) {
        const cell = cellOf(row, shared) ?? NULL;
        if (typeof cell === "string" && cell.includes(SEPARATOR))
          throw new Error(`A ${name} holds a separator.`);
        cells.push(cell);
      }
    }
    return cells.join(SEPARATOR);
  }
}
