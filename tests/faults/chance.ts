import { createHash } from "node:crypto";

/** Draws that depend only on their labels, so that a seed gives the same ones in whatever order they are asked for. */
export function chance(...labels: (string | number)[]) {
  let draws = 0;
  const fraction = () =>
    createHash("sha256")
      .update(JSON.stringify([labels, draws++]))
      .digest()
      .readUInt32BE() /
    2 ** 32;
  const between = (least: number, most: number) => least + Math.floor(fraction() * (most - least + 1));
  return {
    between,
    odds: (share: number) => fraction() < share,
    oneOf: <Item>(items: readonly Item[]) => items[between(0, items.length - 1)],
    shuffled: <Item>(items: readonly Item[]) =>
      items
        .map((item) => ({ item, place: fraction() }))
        .sort((a, b) => a.place - b.place)
        .map(({ item }) => item),
  };
}
export type Chance = ReturnType<typeof chance>;
