import type { z } from "zod";
import type { AgentScope, Operation, ProjectScope, PublicScope, UserScope } from "@/lib/access/scope.ts";
import type { ErrorCode } from "@/lib/platform/errors.ts";
import type { Upload } from "@/lib/platform/transfer.ts";

export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

/** A path under a project gives a project's scope; the operation's `access` decides the rest. */
type ScopeAt<Path> = Path extends `/v1/projects/{project_id}${string}`
  ? ProjectScope
  : UserScope & AgentScope & PublicScope;

type ParametersOf<Path> = Path extends `${string}{${infer Name}}${infer Rest}`
  ? Record<Name, string> & ParametersOf<Rest>
  : object;

interface Declaration<Path extends string, Input, Output, Uploads> {
  method: Method;
  /** With `{name}` for each parameter. */
  path: Path;
  summary: string;
  /** The query string of a GET or an upload, and otherwise the JSON body. */
  input?: z.ZodType<Input>;
  /** The body is a file, which the operation reads as a stream. */
  upload?: Uploads;
  /** `"events"` for server-sent events, and `"download"` for an operation that returns a `Download`. */
  response: z.ZodType<Output> | "events" | "download";
  /** It can stay open for long, so other requests don't wait for its memory, and it is told when the client has gone. */
  held?: true;
  /** An `Idempotency-Key` header stands for the body's `idempotency_key`. */
  keyed?: true;
  /** Beyond those that any request can get. */
  errors?: ErrorCode[];
  run: Operation<
    ScopeAt<Path>,
    NoInfer<Input & (Uploads extends true ? Upload : object)> & ParametersOf<Path>,
    NoInfer<Output>
  >;
}

export interface Endpoint extends Omit<Declaration<string, object, unknown, boolean>, "run"> {
  run: Operation<unknown, object, unknown>;
}

/** Declares one request of the API. The router, the OpenAPI document and the access tests all read these. */
export function endpoint<
  Path extends string,
  Input extends object = object,
  Output = unknown,
  Uploads extends boolean = false,
>(declaration: Declaration<Path, Input, Output, Uploads>): Endpoint {
  return declaration as unknown as Endpoint;
}

export function takesJsonBody({ method, upload }: Endpoint): boolean {
  return method !== "GET" && !upload;
}

export function parameterNames(path: string): string[] {
  return [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => name ?? "");
}
