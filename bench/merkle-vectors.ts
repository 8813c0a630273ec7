// npx tsx bench/merkle-vectors.ts FILE: checks the proof code against the test data of transparency-dev/merkle,
// given as JSON Lines with a `kind` of "inclusion" or "consistency".
import { readFileSync } from "node:fs";
import { provesConsistency, provesInclusion } from "../sdk/src/core/proof/merkle.ts";
import { sha256 } from "../sdk/src/runtime/crypto.ts";

const [file] = process.argv.slice(2);
if (!file) throw new Error("Give the path of the vectors.");

const hex = (base64: string | null): string => Buffer.from(base64 ?? "", "base64").toString("hex");
const vectors = readFileSync(file, "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const wrong = vectors.filter((vector) => {
  const proof = (vector.proof ?? []).map(hex);
  const holds =
    vector.kind === "inclusion"
      ? provesInclusion(sha256, vector.leafIdx, hex(vector.leafHash), proof, {
          size: vector.treeSize,
          root: hex(vector.root),
        })
      : provesConsistency(
          sha256,
          { size: vector.size1, root: hex(vector.root1) },
          { size: vector.size2, root: hex(vector.root2) },
          proof,
        );
  return holds === vector.wantErr;
});
for (const { kind, desc } of wrong) console.log(`Wrong: ${kind}, ${desc}`);
console.log(`${vectors.length - wrong.length} of ${vectors.length} vectors agree.`);
process.exitCode = wrong.length > 0 ? 1 : 0;
