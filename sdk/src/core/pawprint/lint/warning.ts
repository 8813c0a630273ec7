import { problemAt, type Position, type Problem } from "../errors.ts";

export type LintCode =
  | "near_miss"
  | "comma_in_name"
  | "no_boundary"
  | "never_applies"
  | "unknown_field"
  | "type_mismatch"
  | "unknown_value"
  | "no_effect"
  | "suspect_read_only";

export interface LintWarning extends Problem {
  code: LintCode;
}

export function warning(code: LintCode, at: Position, message: string, suggestion?: string): LintWarning {
  return { code, ...problemAt(at, message, suggestion) };
}
