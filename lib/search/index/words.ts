import { tokensOf, type Token } from "@/sdk/src/core/text/search-terms.ts";
import type { Draft } from "./draft.ts";
import { pairKey, termKey } from "./keys.ts";

/** The lists that a receipt joins by saying something. */
export interface Said {
  lists: number[];
  long?: LongText;
}

/** A text with words that have a neighbour on both sides. Its pairs' keys depend on the rest of the receipt. */
interface LongText {
  tokens: Token[];
  /** Those words: each one's place among the tokens, and its list. */
  inner: [at: number, list: number][];
  /** As they were for the last receipt that had this text, and mostly are for the next. */
  doc: number;
  turns: number[];
  pairs: number[];
}

/** Puts a text's words into a draft, and each two neighbours with their turns (see `pairKey`). */
export class Words {
  readonly #draft: Draft;
  /** The turns that the current receipt's words have had, by their lists. */
  #taken = new Map<number, number>();
  #doc = -1;

  constructor(draft: Draft) {
    this.#draft = draft;
  }

  read(text: string): Said {
    const tokens = tokensOf(text);
    const lists = tokens.map(({ term }) => this.#draft.list(termKey(term)));
    const inner: LongText["inner"] = [];
    const isFollowed = tokens.map(() => false);
    for (const { after } of tokens) for (const at of after) isFollowed[at] = true;
    tokens.forEach(
      ({ after }, at) => after.length > 0 && isFollowed[at] && inner.push([at, lists[at] as number]),
    );
    if (inner.length === 0) return { lists: this.#addPairs(lists, tokens, []) };
    return { lists, long: { tokens, inner, doc: -1, turns: tokens.map(() => 0), pairs: [] } };
  }

  postPairs(text: LongText, doc: number): void {
    if (text.doc === doc) return;
    text.doc = doc;
    if (this.#doc !== doc) [this.#doc, this.#taken] = [doc, new Map()];
    let isStale = false;
    for (const [at, list] of text.inner) {
      const turn = (this.#taken.get(list) ?? 0) + 1;
      this.#taken.set(list, turn);
      isStale ||= text.turns[at] !== turn;
      text.turns[at] = turn;
    }
    if (isStale) text.pairs = this.#addPairs([], text.tokens, text.turns);
    for (const list of text.pairs) this.#draft.postings.add(list, doc);
  }

  #addPairs(lists: number[], tokens: readonly Token[], turns: readonly number[]): number[] {
    tokens.forEach(({ term, after }, at) => {
      for (const before of after) {
        const key = pairKey((tokens[before] as Token).term, term, turns[before] ?? 0, turns[at] ?? 0);
        lists.push(this.#draft.list(key));
      }
    });
    return lists;
  }
}
