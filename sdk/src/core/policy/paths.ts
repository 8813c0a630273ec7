import type { MaskedSecret } from "../call.ts";

export type Path = readonly (string | number)[];

/** Own fields only, so that `args.constructor` is missing rather than a function. */
export function valueAt(root: unknown, path: Path): unknown {
  let value = root;
  for (const step of path) {
    if (typeof value !== "object" || value === null || !Object.hasOwn(value, step)) return undefined;
    value = (value as Record<string | number, unknown>)[step];
  }
  return value;
}

export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.length <= path.length && prefix.every((step, index) => String(step) === String(path[index]));
}

/** Whether the value at `path` is a masked secret, holds one, or lies inside one. */
export function touchesSecret(path: Path, secrets: readonly MaskedSecret[]): boolean {
  return secrets.some((secret) => startsWith(path, secret.path) || startsWith(secret.path, path));
}

export function formatPath(path: Path): string {
  return path
    .map((step, index) => (typeof step === "number" ? `[${step}]` : index ? `.${step}` : step))
    .join("");
}
