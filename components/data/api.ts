import { Refusal, type Problem } from "@/sdk/src/core/refusal.ts";
import { signInPath } from "./paths.ts";

/** `fetch`, with failures that are written to be shown. */
export async function reach(path: string, init?: RequestInit): Promise<Response> {
  try {
    return await fetch(path, { cache: "no-store", ...init });
  } catch {
    throw new Refusal(
      "unavailable",
      "The console can't be reached. Check that it is running, then try again.",
    );
  }
}

/** Throws the API's refusal. If the session has ended, it also leaves for the sign-in page. */
export async function request(path: string, init?: RequestInit): Promise<Response> {
  const response = await reach(path, init);
  if (response.ok) return response;
  const body = (await response.json().catch(() => null)) as { error?: Problem } | null;
  const {
    code = "unavailable",
    message = `The console answered with status ${response.status}. Try again.`,
  } = body?.error ?? {};
  if (code === "unauthenticated") location.assign(signInPath(location.pathname + location.search));
  throw new Refusal(code, message);
}

export async function get<Answer>(path: string, signal: AbortSignal): Promise<Answer> {
  return (await (await request(path, { signal })).json()) as Answer;
}

export async function send<Answer>(
  method: "POST" | "PUT" | "PATCH" | "DELETE",
  path: string,
  body: object = {},
): Promise<Answer> {
  const init = { method, headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  return (await (await request(path, init)).json()) as Answer;
}
