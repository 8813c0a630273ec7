/** Why something was not done, in a form that can cross the wire. */
export interface Problem {
  code: string;
  message: string;
}

/** An expected "no", as opposed to a fault. */
export class Refusal<Code extends string = string> extends Error {
  override readonly name = "Refusal";
  readonly code: Code;

  constructor(code: Code, message: string) {
    super(message);
    this.code = code;
  }

  get problem(): Problem {
    return { code: this.code, message: this.message };
  }
}

/** By name, since the console loads this module once for the server and again for the pages. */
export function isRefusal(error: unknown): error is Refusal {
  return error instanceof Error && error.name === "Refusal";
}

/** The message of whatever was thrown, which need not be an Error. */
export function messageOf(thrown: unknown): string {
  try {
    const message = (thrown as { message?: unknown } | null | undefined)?.message;
    if (typeof message === "string" && message !== "") return message;
    return typeof thrown === "object" && !(thrown instanceof Error) ? JSON.stringify(thrown) : String(thrown);
  } catch {
    return "An error that cannot be read as text";
  }
}

/** The work's result, or the Refusal that it threw. */
export function attempt<Result>(work: () => Result): Result | Refusal {
  try {
    return work();
  } catch (error) {
    if (isRefusal(error)) return error;
    throw error;
  }
}
