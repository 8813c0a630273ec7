/** Some of a segment's receipts, which are numbered from 0: one bit for each. */
export type DocSet = Uint32Array;

/** A number in a list takes three characters of five bits. */
export const MOST_DOCS = 2 ** 15;
const ZERO = "@".charCodeAt(0);
const BITMAP = "=";

export function noDocs(size: number): DocSet {
  return new Uint32Array(Math.ceil(size / 32));
}

export function allDocs(size: number): DocSet {
  const set = noDocs(size).fill(0xffffffff);
  if (size % 32 > 0) set[set.length - 1] = 2 ** (size % 32) - 1;
  return set;
}

export function addDoc(set: DocSet, doc: number): void {
  set[doc >>> 5] = (set[doc >>> 5] as number) | (1 << doc);
}

export function hasDoc(set: DocSet, doc: number): boolean {
  return (((set[doc >>> 5] as number) >>> doc) & 1) === 1;
}

export function addDocs(set: DocSet, docs: readonly number[]): DocSet {
  for (const doc of docs) addDoc(set, doc);
  return set;
}

// These three change their first set, and return it.

export function unite(set: DocSet, other: DocSet): DocSet {
  for (let at = 0; at < set.length; at++) set[at] = (set[at] as number) | (other[at] as number);
  return set;
}

export function intersect(set: DocSet, other: DocSet): DocSet {
  for (let at = 0; at < set.length; at++) set[at] = (set[at] as number) & (other[at] as number);
  return set;
}

export function subtract(set: DocSet, other: DocSet): DocSet {
  for (let at = 0; at < set.length; at++) set[at] = (set[at] as number) & ~(other[at] as number);
  return set;
}

export function isEmpty(set: DocSet): boolean {
  for (let at = 0; at < set.length; at++) if (set[at] !== 0) return false;
  return true;
}

/** How many are in the set, or in both. */
export function countDocs(set: DocSet, other = set): number {
  let count = 0;
  for (let at = 0; at < set.length; at++) {
    let bits = (set[at] as number) & (other[at] as number);
    bits -= (bits >>> 1) & 0x55555555;
    bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
    count += Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
  }
  return count;
}

/** In rising order. */
export function docsOf(set: DocSet): number[] {
  const docs: number[] = [];
  for (let at = 0; at < set.length; at++) {
    for (let bits = (set[at] as number) | 0; bits !== 0; bits &= bits - 1) {
      docs.push(at * 32 + 31 - Math.clz32(bits & -bits));
    }
  }
  return docs;
}

function isShorterAsList(count: number, size: number): boolean {
  return count * 3 <= size / 6 + 8;
}

/** As a list or a bitmap, whichever is shorter. The docs may come in any order. */
export function encodeDocs(docs: readonly number[], size: number): string {
  if (!isShorterAsList(docs.length, size)) return encodeBitmap(addDocs(noDocs(size), docs));
  let text = "";
  for (const doc of docs)
    text += String.fromCharCode(ZERO + (doc >>> 10), ZERO + ((doc >>> 5) & 31), ZERO + (doc & 31));
  return text;
}

export function encodeSet(set: DocSet, size: number): string {
  return isShorterAsList(countDocs(set), size) ? encodeDocs(docsOf(set), size) : encodeBitmap(set);
}

function encodeBitmap(set: DocSet): string {
  return BITMAP + Buffer.from(set.buffer).toString("base64");
}

function decodeBitmap(encoded: string): DocSet {
  const set = noDocs(encoded.length * 6);
  Buffer.from(set.buffer).write(encoded.slice(1), "base64");
  return set;
}

function listedAt(list: string, at: number): number {
  return (
    ((list.charCodeAt(at) - ZERO) << 10) |
    ((list.charCodeAt(at + 1) - ZERO) << 5) |
    (list.charCodeAt(at + 2) - ZERO)
  );
}

export function addEncoded(set: DocSet, encoded: string): DocSet {
  if (encoded.startsWith(BITMAP)) return unite(set, decodeBitmap(encoded));
  for (let at = 0; at < encoded.length; at += 3) addDoc(set, listedAt(encoded, at));
  return set;
}

export function decodeDocs(encoded: string): number[] {
  if (encoded.startsWith(BITMAP)) return docsOf(decodeBitmap(encoded));
  const docs: number[] = [];
  for (let at = 0; at < encoded.length; at += 3) docs.push(listedAt(encoded, at));
  return docs;
}
