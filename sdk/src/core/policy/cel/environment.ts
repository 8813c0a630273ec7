import { Environment } from "@marcbachmann/cel-js";
import { boundedCache } from "../../text/memo.ts";
import { addDecimal, snapToDecimal } from "../decimal.ts";
import { nameKey } from "../names.ts";
import { compilePattern } from "../pattern.ts";

type Arithmetic = (a: number, b: number) => number;

/** The functions that stand in for CEL's operators once an expression is rewritten. */
export const STAND_INS: Record<string, string | undefined> = {
  "+": "_add",
  "-": "_subtract",
  "*": "_multiply",
  "/": "_divide",
  "%": "_remainder",
  "==": "_equals",
  in: "_in",
};

const ARITHMETIC: Record<string, Arithmetic> = {
  "+": addDecimal,
  "-": (a, b) => addDecimal(a, -b),
  "*": (a, b) => snapToDecimal(a * b),
  "/": (a, b) => snapToDecimal(a / b),
  "%": (a, b) => addDecimal(a, -snapToDecimal(b * Math.trunc(snapToDecimal(a / b)))),
};

let environments: { written: Environment; rewritten: Environment } | undefined;

/** One environment to check what a user wrote, and one with the stand-ins to run it in. */
export function celEnvironments(): { written: Environment; rewritten: Environment } {
  if (environments) return environments;
  const written = createEnvironment();
  const rewritten = written.clone({ limits: { maxDepth: 1000 } });
  registerStandIns(rewritten);
  return (environments = { written, rewritten });
}

function createEnvironment(): Environment {
  const environment = new Environment({ homogeneousAggregateLiterals: false })
    .registerVariable("args", "map")
    .registerVariable("context", "map")
    .registerVariable("facts", "map")
    .registerVariable("capability", "string")
    .registerVariable("objective", "string")
    .registerVariable("risk", "map")
    .registerVariable("now", "google.protobuf.Timestamp")
    .registerFunction("sum(list): dyn", sum)
    .registerFunction("list.sum(): dyn", sum);
  // JSON numbers are doubles and CEL's literals are integers, so `args.amount * 2` mixes the two.
  for (const [operator, compute] of Object.entries(ARITHMETIC)) {
    const mixed = (a: unknown, b: unknown): number => compute(Number(a), Number(b));
    environment.registerOperator(`double ${operator} int: double`, mixed);
    environment.registerOperator(`int ${operator} double: double`, mixed);
    if (operator === "%") environment.registerOperator("double % double: double", mixed);
  }
  return environment.registerOperator("int == double", (a: bigint, b: number) => Number(a) === b);
}

function registerStandIns(environment: Environment): void {
  const plain = new Environment({ unlistedVariablesAreDyn: true });

  for (const [operator, compute] of Object.entries(ARITHMETIC)) {
    const builtIn = plain.parse(`a ${operator} b`);
    environment.registerFunction(`${STAND_INS[operator]}(dyn, dyn): dyn`, (a: unknown, b: unknown) => {
      const isDecimal = isNumeric(a) && isNumeric(b) && (typeof a === "number" || typeof b === "number");
      return isDecimal ? finite(compute(Number(a), Number(b))) : builtIn({ a, b });
    });
  }

  // In plain CEL `"0" == 0` is false, which would let a wrong type slip past a `never` entry.
  const equals = plain.parse("a == b");
  environment.registerFunction("_equals(dyn, dyn): bool", (a: unknown, b: unknown) => {
    if (!isComparable(a, b)) throw new TypeError("different types");
    return typeof a === "string" ? a === b : equals({ a, b });
  });
  const isIn = plain.parse("a in b");
  environment.registerFunction("_in(dyn, dyn): bool", (a: unknown, b: unknown) => {
    const fits = (item: unknown): boolean => item === a || isComparable(a, item);
    if (Array.isArray(b) && b.length > 0 && !b.some(fits)) throw new TypeError("different types");
    return isIn({ a, b });
  });

  const patternOf = boundedCache(2000, compilePattern);
  environment.registerFunction("_matches(string, string): bool", (text: string, pattern: string) =>
    patternOf(pattern).test(text),
  );
  const keyOf = boundedCache(2000, nameKey);
  const names = (value: unknown): unknown =>
    typeof value === "string" ? keyOf(value) : Array.isArray(value) ? value.map(names) : value;
  environment.registerFunction("_names(dyn): dyn", names);
  environment.registerFunction("_finite(double): double", finite);
}

function isNumeric(value: unknown): value is number | bigint {
  return typeof value === "number" || typeof value === "bigint";
}

function isComparable(a: unknown, b: unknown): boolean {
  if (a === null || b === null) return false;
  return isNumeric(a) ? isNumeric(b) : typeof a === typeof b && Array.isArray(a) === Array.isArray(b);
}

/** NaN is neither over nor under anything, so it must not reach a comparison. */
function finite(value: number): number {
  if (!Number.isFinite(value)) throw new RangeError("not a finite number");
  return value;
}

function sum(items: unknown[]): number {
  if (!items.every(isNumeric)) throw new TypeError("not a list of numbers");
  return finite(items.map(Number).reduce(addDecimal, 0));
}
