const DEEPEST = 48;
/** Loops are followed turn by turn, and loops within loops multiply. */
const SPARE_WORK = 40_000;
const WORK_PER_CHARACTER = 8;
/** The parser may read the whole text again for each `$(`, up to its own limit of depth. */
const PARSER_DEPTH = 256;
const MOST_REREADING = 2_000_000;

/** Keeps the time linear: it throws a RangeError once a script has taken more work than its length warrants. */
export class Budget {
  #work: number;
  #rereading = MOST_REREADING;

  constructor(length: number) {
    this.#work = SPARE_WORK + length * WORK_PER_CHARACTER;
  }

  spend(amount: number, depth = 0): void {
    this.#work -= amount;
    if (this.#work < 0 || this.#rereading < 0 || depth > DEEPEST) throw new RangeError("Too much to read.");
  }

  parse(text: string): void {
    this.#rereading -= text.length * Math.min(text.split("$(").length - 1, PARSER_DEPTH);
    this.spend(text.length);
  }

  /** Reading on past a syntax error is slow, so only a short script can afford it. */
  recover(length: number): void {
    this.spend(length * WORK_PER_CHARACTER);
  }
}
