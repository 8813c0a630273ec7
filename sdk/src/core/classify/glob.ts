/** Where a name may stand for others. */
export const WILDCARD = /[*?[]/;

/** A class is taken for any one character, which errs towards a match. */
function nameMatches(pattern: string, name: string, matchesHidden: boolean): boolean {
  if (!WILDCARD.test(pattern)) return pattern === name;
  if (name.startsWith(".") && !pattern.startsWith(".") && !matchesHidden) return false;
  const simple = pattern.replace(/\[[^\]]{1,64}\]+/g, "?");
  let [at, star, retry] = [0, -1, 0];
  for (let index = 0; index < name.length;) {
    if (simple[at] === "*") [star, retry] = [at++, index];
    else if (simple[at] === "?" || simple[at] === name[index]) [at, index] = [at + 1, index + 1];
    else if (star < 0) return false;
    else [at, index] = [star + 1, ++retry];
  }
  return /^\**$/.test(simple.slice(at));
}

/**
 * How a path, perhaps with wildcards, stands to a fixed one: the `same` or something in it, a folder `above` it,
 * or neither. After `**`, only the last name is compared.
 */
export function relation(pattern: string, target: string): "same" | "above" | undefined {
  const [steps, names] = [pattern.split("/"), target.split("/")];
  for (const [index, name] of names.entries()) {
    const step = steps[index];
    if (step === undefined || (step === "" && index > 0)) return "above";
    if (step === "**") {
      const found = names.findLastIndex((each) => nameMatches(steps.at(-1) ?? "", each, true));
      return found < index ? undefined : found === names.length - 1 ? "same" : "above";
    }
    if (!nameMatches(step, name, false)) return undefined;
  }
  return "same";
}
