import type { StructuredToolInterface } from "@langchain/core/tools";
import type { Pawly } from "../runtime/pawly.ts";
import { guardEach, middlewareOf, type Middleware } from "./langchain-call.ts";
import type { Runtime } from "./langchain-runtime.ts";
import type { Guarded, GuardOptions } from "./options.ts";
import { passToolCall } from "./tool-call.ts";

/** The same LangChain tools, guarded. A call waits for its review. */
export function guardTools<const Tools extends readonly StructuredToolInterface[]>(
  pawly: Pawly,
  tools: Tools,
  options: GuardOptions<Runtime> = {},
): Guarded<Tools> {
  return guardEach({ pawly, options, pass: passToolCall }, tools);
}

/** Guards every tool of a `createAgent`. Put it last, so that no other middleware changes an approved call. */
export function guardMiddleware(pawly: Pawly, options: GuardOptions<Runtime> = {}): Middleware {
  return middlewareOf({ pawly, options, pass: passToolCall });
}
