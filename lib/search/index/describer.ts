import type { Json } from "@/sdk/src/core/json.ts";
import { memoise } from "@/sdk/src/core/text/memo.ts";
import type { Draft } from "./draft.ts";
import { columnPrefix, escapeKey, LONGEST_PATH, pathKey, splitPath, valueKey } from "./keys.ts";
import { Words, type Said } from "./words.ts";

type Scalar = string | number | boolean | null;

/** Ids never come again, so remembering more of a field's values would only cost memory. */
const MOST_REMEMBERED = 2_000;
/** A place costs far more than the few bytes of JSON that can make one. */
const MOST_IN_PLACES = 60_000;
/** Past this many list items in one receipt, the others are found by their field but not by their position. */
const MOST_POSITIONS = 10_000;
/** Past this many different paths in one receipt, the others are found only by their words. */
const MOST_PATHS = 100_000;
/** A longer text seldom comes again, and its words would stay in memory with it. */
const LONGEST_REMEMBERED = 2_000;
const NUMBER_IN_TEXT = /^-?\d{1,15}(\.\d{1,15})?$/;
const columnOfFilter = memoise(columnPrefix);

/** One path into the arguments or the like, with the lists that it and its values lead to. */
interface Place {
  /** Unset when the path is too long to filter by. */
  at?: { path: string; field: string; detail: string; columns: string[] };
  said: Said;
  values: Map<Scalar, Said>;
  inner: Map<string | number, Place>;
}

/** Puts what a receipt says into a draft. Most of it repeats from one to the next, and is worked out once. */
export class Describer {
  readonly #draft: Draft;
  readonly #roots = new Map<string, Place>();
  readonly #names = new Map<string, Map<string, Said>>();
  readonly #texts = new Map<string, Said>();
  readonly #words: Words;
  #doc = -1;
  #inPlaces = 0;
  #positions = 0;
  #paths = 0;

  constructor(draft: Draft) {
    this.#draft = draft;
    this.#words = new Words(draft);
  }

  begin(seq: number): void {
    this.#doc = this.#draft.add(seq);
    this.#positions = this.#paths = 0;
    if (this.#inPlaces < MOST_IN_PLACES / 2) return;
    this.#roots.clear();
    this.#inPlaces = 0;
  }

  /** Found by its words. */
  text(text: string | undefined): void {
    if (text) this.#post(this.#texts.get(text) ?? remember(this.#texts, text, this.#words.read(text)));
  }

  /** The same, for a text that no other receipt has, and that would only crowd out those that are remembered. */
  ownText(text: string): void {
    this.#post(this.#words.read(text));
  }

  /** Found by `filter:name`. */
  name(filter: string, name: string | undefined): void {
    if (name === undefined) return;
    let known = this.#names.get(filter);
    if (!known) this.#names.set(filter, (known = new Map()));
    this.#post(
      known.get(name) ?? remember(known, name, { lists: [this.#draft.list(valueKey(filter, name, name))] }),
    );
  }

  /** Found by `filter>number`. */
  number(filter: string, value: number | undefined): void {
    if (Number.isFinite(value))
      this.#draft.postings.add(this.#draft.numberList(columnOfFilter(filter), value as number), this.#doc);
  }

  /** Found by its words, and by filters on the paths under `root`. */
  fields(root: string, value: Json | undefined): void {
    if (value === undefined) return;
    let place = this.#roots.get(root);
    if (!place) this.#roots.set(root, (place = this.#newPlace(root, "")));
    this.#walk(place, value);
  }

  #walk(place: Place, value: Json): void {
    if (value === null || typeof value !== "object") {
      this.#post(place.values.get(value) ?? this.#keep(place.values, value, this.#readValue(place, value)));
    } else if (Array.isArray(value)) {
      value.forEach((item, index) =>
        this.#positions++ < MOST_POSITIONS ? this.#enter(place, index, item) : this.#walk(place, item),
      );
    } else {
      for (const key of Object.keys(value)) this.#enter(place, key, value[key] as Json);
    }
  }

  #enter(outer: Place, step: string | number, value: Json): void {
    let place = outer.inner.get(step);
    if (!place) {
      // A filter's name can't hold these characters.
      const path = outer.at && `${outer.at.path}.${String(step).replace(/[\s:<>=!"“”]/g, "_")}`;
      place = this.#newPlace(path, typeof step === "string" ? step : "");
      this.#keep(outer.inner, step, place);
    }
    this.#post(place.said);
    this.#walk(place, value);
  }

  #keep<Key, Value>(known: Map<Key, Value>, key: Key, value: Value): Value {
    return this.#inPlaces++ < MOST_IN_PLACES ? remember(known, key, value) : value;
  }

  #newPlace(path: string | undefined, name: string): Place {
    const place: Place = { said: this.#words.read(name), values: new Map(), inner: new Map() };
    if (path === undefined || this.#paths++ > MOST_PATHS || escapeKey(path).length > LONGEST_PATH)
      return place;
    const { field, places } = splitPath(path);
    const columns = [...new Set([field, path])].map(columnPrefix);
    place.at = { path, field, detail: places.join(""), columns };
    place.said.lists.push(this.#draft.list(pathKey(field)));
    return place;
  }

  #readValue({ at }: Place, value: Scalar): Said {
    const text = String(value);
    const said = this.#words.read(value === null ? "" : text);
    if (!at) return said;
    said.lists.push(this.#draft.list(valueKey(at.field, text, at.detail)));
    if (typeof value === "number" || NUMBER_IN_TEXT.test(text))
      for (const column of at.columns) said.lists.push(this.#draft.numberList(column, Number(value)));
    return said;
  }

  #post({ lists, long }: Said): void {
    for (const list of lists) this.#draft.postings.add(list, this.#doc);
    if (long) this.#words.postPairs(long, this.#doc);
  }
}

function remember<Key, Value>(known: Map<Key, Value>, key: Key, value: Value): Value {
  if (typeof key === "string" && key.length > LONGEST_REMEMBERED) return value;
  if (known.size >= MOST_REMEMBERED) known.clear();
  known.set(key, value);
  return value;
}
