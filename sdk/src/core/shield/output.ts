import { fieldNames, isOpaque } from "./objects.ts";
import { keyAllocator } from "./rewrite.ts";
import { fieldKind, type KeyKind } from "./secret-keys.ts";
import type { TextMasker } from "./text-masker.ts";

/** A getter or a proxy can make up new objects for ever. */
const MOST_GETTER_OBJECTS = 10_000;
const MOST_OBJECTS = 4_000_000;

interface Edit {
  key: unknown;
  value: unknown;
}

interface Node {
  source: object;
  /** The nearest key above. */
  field: string;
  /** Who refers to this object, and under which key. */
  parents: [Node, unknown][];
  /** By original key. A set's members are their own keys. */
  edits?: Map<unknown, Edit>;
  copy?: object;
}

/** Walks without recursion, then copies only the objects from which a secret can be reached. */
class GraphMasker {
  readonly #masker: TextMasker;
  readonly #keyKind: KeyKind;
  readonly #nodes = new Map<object, Node>();
  readonly #edited: Node[] = [];
  #getterObjects = 0;
  complete = true;

  constructor(masker: TextMasker, keyKind: KeyKind) {
    this.#masker = masker;
    this.#keyKind = keyKind;
  }

  mask(source: object): object {
    const root: Node = { source, field: "", parents: [] };
    this.#nodes.set(source, root);
    // Iterating a map also visits what is added meanwhile.
    for (const node of this.#nodes.values()) {
      try {
        this.#scan(node);
      } catch {
        // A revoked proxy, say: what can't be read here can't be read by the caller.
      }
    }
    for (const node of this.#edited) {
      node.copy = emptyLike(node.source);
      for (const [parent, key] of node.parents) {
        this.#edit(parent, key, { key: parent.edits?.get(key)?.key ?? key, value: node.copy });
      }
    }
    for (const node of this.#edited) fill(node);
    return root.copy ?? source;
  }

  #scan(node: Node): void {
    const { source } = node;
    if (isOpaque(source)) return;
    if (source instanceof Map) for (const [key, value] of source) this.#visitField(node, key, value);
    else if (source instanceof Set)
      for (const value of source) this.#visit(node, value, value, value, node.field);
    else if (Array.isArray(source)) {
      for (const key of Object.keys(source)) this.#visit(node, key, key, this.#read(source, key), node.field);
    } else for (const key of fieldNames(source)) this.#visitField(node, key, this.#read(source, key));
  }

  #read(source: object, key: string): unknown {
    try {
      const descriptor = Object.getOwnPropertyDescriptor(source, key);
      if (descriptor && !descriptor.get) return descriptor.value;
      const value: unknown = Reflect.get(source, key);
      if (typeof value !== "object" || ++this.#getterObjects <= MOST_GETTER_OBJECTS) return value;
      this.complete = false;
    } catch {
      // A getter that throws gives nothing away.
    }
    return undefined;
  }

  #visitField(node: Node, key: unknown, value: unknown): void {
    if (typeof key !== "string") return this.#visit(node, key, key, value, node.field);
    const maskedKey = this.#masker.key(key);
    if (!fieldKind(this.#keyKind, node.source, maskedKey)) this.#visit(node, key, maskedKey, value, key);
  }

  #visit(parent: Node, key: unknown, maskedKey: unknown, value: unknown, field: string): void {
    const masked = typeof value === "string" ? this.#masker.text(value, field) : value;
    if (!Object.is(masked, value) || !Object.is(maskedKey, key)) {
      this.#edit(parent, key, { key: maskedKey, value: masked });
    }
    if (typeof value !== "object" || value === null) return;
    const seen = this.#nodes.get(value);
    if (seen) seen.parents.push([parent, key]);
    else if (this.#nodes.size >= MOST_OBJECTS) this.complete = false;
    else this.#nodes.set(value, { source: value, field, parents: [[parent, key]] });
  }

  #edit(node: Node, key: unknown, edit: Edit): void {
    if (!node.edits) this.#edited.push(node);
    (node.edits ??= new Map()).set(key, edit);
  }
}

/** A `DOMException` reads these through getters that work on no copy. */
function errorLike(source: Error): Error {
  const copy = new Error();
  for (const key of ["name", "message", "code"].filter((name) => name in source)) {
    Object.defineProperty(copy, key, { value: Reflect.get(source, key), writable: true, configurable: true });
  }
  return copy;
}

function emptyLike(source: object): object {
  let empty: object = {};
  if (Array.isArray(source)) empty = [];
  else if (source instanceof Map) empty = new Map();
  else if (source instanceof Set) empty = new Set();
  else if (source instanceof Error) empty = errorLike(source);
  return Object.setPrototypeOf(empty, Object.getPrototypeOf(source) as object | null) as object;
}

function fill({ source, copy, edits }: Node): void {
  if (!copy || !edits) return;
  if (source instanceof Set && copy instanceof Set) {
    for (const member of source) copy.add(edits.get(member)?.value ?? member);
    return;
  }
  const keys: unknown[] = source instanceof Map ? [...source.keys()] : Reflect.ownKeys(source);
  const freeKey = keyAllocator(keys);
  // The union, because an error's message may come from its prototype.
  for (const key of new Set([...keys, ...edits.keys()])) {
    const edit = edits.get(key);
    const nextKey = typeof edit?.key === "string" && edit.key !== key ? freeKey(edit.key) : key;
    if (source instanceof Map && copy instanceof Map) {
      copy.set(nextKey, edit ? edit.value : source.get(key));
      continue;
    }
    const original = Object.getOwnPropertyDescriptor(source, key as PropertyKey);
    const enumerable = original?.enumerable ?? false;
    const descriptor = edit
      ? { value: edit.value, enumerable, writable: true, configurable: true }
      : original;
    if (descriptor) Reflect.defineProperty(copy, nextKey as PropertyKey, descriptor);
  }
}

/** A value too large to read to its end counts as holding a secret, so that strict policies withhold it. */
export function maskGraph(
  result: unknown,
  masker: TextMasker,
  keyKind: KeyKind,
): { value: unknown; found: boolean } {
  if (typeof result !== "object" || result === null) {
    const value = typeof result === "string" ? masker.text(result) : result;
    return { value, found: !Object.is(value, result) };
  }
  const graph = new GraphMasker(masker, keyKind);
  const value = graph.mask(result);
  return { value, found: value !== result || !graph.complete };
}
