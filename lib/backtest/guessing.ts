import { serialize, type ASTNode } from "@marcbachmann/cel-js";
import { demandsAsMuch } from "@/lib/pawprints/schema-demands.ts";
import type { Capability, Pawprint, Written } from "@/sdk/src/core/pawprint/pawprint.ts";
import { checkExpression } from "@/sdk/src/core/policy/cel/check.ts";
import type { Expression, ResultType } from "@/sdk/src/core/policy/cel/expression.ts";
import { readsOf, type Read } from "@/sdk/src/core/policy/cel/reads.ts";
import type { InputCheck } from "@/sdk/src/core/policy/input-schema.ts";
import { nameKey } from "@/sdk/src/core/policy/names.ts";
import { startsWith, valueAt, type Path } from "@/sdk/src/core/policy/paths.ts";
import { Rulebook } from "@/sdk/src/core/policy/rulebook.ts";

// A hidden value matters only if the decision depends on it. So each test of one becomes a question of yes or
// no, and the call is decided under every set of answers.

const MOST_QUESTIONS = 6;
const BEYOND_ANY_LIMIT = Number.MAX_SAFE_INTEGER;

export class Guesses {
  hidden: readonly Path[] = [];
  #questions: string[] = [];
  #answers = 0;

  /** What `attempt` gives, if `agree` holds for it under every set of answers. */
  settle<T>(hidden: readonly Path[], attempt: () => T, agree: (one: T, other: T) => boolean): T | undefined {
    const first = this.assume(hidden, attempt);
    for (this.#answers = 1; this.#answers < 2 ** this.#questions.length; this.#answers++) {
      if (this.#questions.length > MOST_QUESTIONS || !agree(first, attempt())) return undefined;
    }
    return first;
  }

  /** What `attempt` gives when every answer is no. */
  assume<T>(hidden: readonly Path[], attempt: () => T): T {
    this.hidden = hidden;
    this.#questions = [];
    this.#answers = 0;
    return attempt();
  }

  ask(question: string): boolean {
    if (!this.#questions.includes(question)) this.#questions.push(question);
    return Boolean(this.#answers & (1 << this.#questions.indexOf(question)));
  }

  /** Whether this text of an expression depends on a hidden value. */
  blurs(text: string, reads: readonly Read[]): boolean {
    return reads.some(({ path, presenceOnly }) =>
      this.hidden.some((hidden) => {
        if (startsWith(path, hidden))
          return !presenceOnly || hidden.length === 1 || path.length > hidden.length;
        // `args.items.all(i, i.price < 5)` doesn't care for an item's email.
        const last = hidden.at(-1);
        return !presenceOnly && startsWith(hidden, path) && (typeof last !== "string" || text.includes(last));
      }),
    );
  }
}

/** A Rulebook that asks `guesses` about hidden values. Recorded calls have passed the schemas of `inForce`. */
export function guessingRulebook(guesses: Guesses, inForce: readonly Pawprint[]): typeof Rulebook {
  return class extends Rulebook {
    override expression<R extends ResultType>(written: Written, result: R): Expression<R> {
      const exact = super.expression(written, result);
      const ast = checkExpression(written.text, result);
      const reads = readsOf(ast);
      const { text } = written;
      const answered = result === "condition" ? withAnswers(ast, guesses) : undefined;
      return ((scope) => {
        if (guesses.hidden.length === 0 || !guesses.blurs(text, reads)) return exact(scope);
        if (answered) return super.expression({ ...written, text: answered() }, result)(scope);
        if (result === "amount") return guesses.ask(text) ? BEYOND_ANY_LIMIT : 0;
        // A hidden `per` is at worst the same for all such calls, and at best one that was never charged.
        return guesses.ask(text) ? "[hidden, and new]" : "[hidden]";
      }) as Expression<R>;
    }

    override inputCheck(declared: Capability): InputCheck | undefined {
      const exact = super.inputCheck(declared);
      if (!exact) return undefined;
      const untried = untriedFields(declared, inForce);
      return (args, secrets) => {
        if (guesses.hidden.length === 0) return exact(args, secrets);
        const standIns = guesses.hidden.map((path) => ({ path: [...path], kind: "hidden", expected: true }));
        const isUntried = untried.some((field) =>
          guesses.hidden.some(([part, key = field]) => part === "args" && key === field),
        );
        const fault = exact(args, [...(secrets ?? []), ...standIns]);
        return fault ?? (isUntried && guesses.ask("input") ? "a hidden field may not fit" : undefined);
      };
    }
  };
}

/** Prints a condition with an answer in place of each test of a hidden value. */
function withAnswers(node: ASTNode, guesses: Guesses): () => string {
  if (node.op === "!_") {
    const operand = withAnswers(node.args, guesses);
    return () => `!(${operand()})`;
  }
  if (node.op === "&&" || node.op === "||") {
    const sides = node.args.map((side) => withAnswers(side, guesses));
    return () => sides.map((side) => `(${side()})`).join(node.op);
  }
  const [text, reads] = [serialize(node), readsOf(node)];
  return () => (guesses.blurs(text, reads) ? String(guesses.ask(text)) : text);
}

/** The fields of which no schema in force asks as much. */
function untriedFields({ name, input }: Capability, inForce: readonly Pawprint[]): string[] {
  const tried = inForce.map(
    ({ capabilities }) => capabilities.find((each) => nameKey(each.name) === nameKey(name))?.input,
  );
  return Object.keys(input?.properties ?? {}).filter((field) => {
    const path = ["properties", field];
    return !tried.some((each) => demandsAsMuch(valueAt(each, path), valueAt(input, path)));
  });
}
