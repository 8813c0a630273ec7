import { Refusal, type Problem } from "@/sdk/src/core/refusal.ts";
import { signInPath } from "./paths.ts";

/** `fetch`, with failures that are written to be shown. */
export async function reach(path: string, init?: RequestInit): Promise<Response> {
  try {
    return await fetch(path, { cache: "no-store", ...init });
  } catch {
    throw unreachable();
  }
}

function unreachable(): Refusal {
  return new Refusal(
    "unavailable",
    "The console can't be reached. Check that it is running, then try again.",
  );
}

/** Throws the API's refusal. If the session has ended, it also leaves for the sign-in page. */
export async function request(path: string, init?: RequestInit): Promise<Response> {
  const response = await reach(path, init);
  if (response.ok) return response;
  throw refusalOf(response.status, await response.json().catch(() => null));
}

function refusalOf(status: number, body: unknown): Refusal {
  const { code = "unavailable", message = `The console answered with status ${status}. Try again.` } =
    (body as { error?: Problem } | null)?.error ?? {};
  if (code === "unauthenticated") location.assign(signInPath(location.pathname + location.search));
  return new Refusal(code, message);
}

/** Posts a file, and tells what share of it has gone, which `fetch` can't. */
export function upload<Answer>(
  path: string,
  file: Blob,
  onProgress: (share: number) => void,
): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const exchange = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    exchange.upload.onprogress = ({ loaded }) => onProgress(loaded / file.size);
    exchange.onerror = () => reject(unreachable());
    exchange.onload = () =>
      exchange.status === 200
        ? resolve(exchange.response as Answer)
        : reject(refusalOf(exchange.status, exchange.response));
    exchange.open("POST", path);
    exchange.send(file);
  });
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
