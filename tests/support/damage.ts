import fc from "fast-check";

const ODD_VALUES = [null, 0, -1, 0.5, 1e21, true, "", "1", [], {}, { toString: 1 }];

function meaningOf(lines: string[]) {
  try {
    return JSON.stringify(lines.filter((line) => line.trim()).map((line) => JSON.parse(line)));
  } catch {
    return undefined;
  }
}

/** A file of JSON Lines with one thing done to it that changes what it says. `others` are lines from elsewhere. */
export function damageOf(lines: string[], others: string[]) {
  const at = fc.nat(lines.length - 1);
  const anyLine = fc.constantFrom(...lines, ...others);
  const ofCharacters = fc
    .tuple(fc.nat(), fc.nat(2), fc.constantFrom("", ...'01aZ"\\,:{}[] \0é'))
    .map(([place, cut, put]) => (line) => {
      const from = place % line.length;
      return line.slice(0, from) + put + line.slice(from + cut);
    });
  const ofField = fc.tuple(fc.nat(), fc.nat(), anyLine).map(([place, way, other]) => (line) => {
    const value = JSON.parse(line);
    const fields = [...Object.keys(value), "added"];
    const field = fields[place % fields.length];
    const own = value[field];
    const ways = [...ODD_VALUES, [own], String(own), `${own} `, JSON.parse(other)[field]];
    // Without `consistency`, a proof is still one that the console gives.
    return JSON.stringify({
      ...value,
      [field]: ways[way % ways.length] ?? (field === "consistency" ? 0 : undefined),
    });
  });
  return fc
    .oneof(
      {
        weight: 6,
        arbitrary: fc
          .tuple(at, fc.oneof(ofCharacters, ofField))
          .map(([n, change]) => lines.with(n, change(lines[n]))),
      },
      at.map((n) => lines.toSpliced(n, 1)),
      fc.tuple(at, fc.nat(1), anyLine).map(([n, cut, line]) => lines.toSpliced(n + 1 - cut, cut, line)),
      fc.tuple(at, at).map(([a, b]) => lines.with(a, lines[b]).with(b, lines[a])),
      fc.nat(lines.join("\n").length).map((end) => lines.join("\n").slice(0, end).split("\n")),
    )
    .filter((file) => meaningOf(file) !== meaningOf(lines));
}
