import { Readable } from "node:stream";
import type { ReadableStream } from "node:stream/web";
import { NextRequest } from "next/server";
import readBody from "raw-body";

const MAX_FORM_BYTES = 64 * 1024;
const FORM = /^application\/x-www-form-urlencoded(; ?charset=[\w-]+)?$/;

/**
 * The request with its form read, or the refusal. next-auth would read a body of any size from anyone, and JSON
 * that it can't parse ends up in the log, password included.
 */
export async function withSmallForm(request: NextRequest): Promise<NextRequest | Response> {
  const { url, method, headers, body } = request;
  if (method !== "POST" || !body) return request;
  const source = Readable.fromWeb(body as ReadableStream);
  const refuse = (status: number, message: string): Response => {
    // Left unread, the rest would hold up the next request on this connection.
    source.on("error", () => {}).resume();
    return new Response(message, { status });
  };
  if (!FORM.test(headers.get("content-type") ?? "")) return refuse(415, "Send a form.");
  return readBody(source, { limit: MAX_FORM_BYTES, encoding: true }).then(
    (form) => new NextRequest(url, { method, headers, body: form }),
    () => refuse(413, "The form is over 64 KB, or ended early."),
  );
}
