import type { ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { ERRORS, isErrorCode, type ErrorCode } from "@/lib/platform/errors.ts";
import { logFault } from "@/lib/platform/log.ts";
import type { Download } from "@/lib/platform/transfer.ts";
import { isRefusal } from "@/sdk/src/core/refusal.ts";
import { requestIdOf } from "./trace.ts";

const READMIT_MS = 5_000;

export function sendJson(response: ServerResponse, status: number, value: unknown): void {
  const body = JSON.stringify(value);
  response.writeHead(status, {
    "content-type": "application/json; charset=utf-8",
    "content-length": Buffer.byteLength(body),
    "cache-control": "no-store",
    "x-content-type-options": "nosniff",
  });
  response.end(body);
}

export function sendError(response: ServerResponse, code: ErrorCode, message: string): void {
  // A client that is still sending would see a reset instead of this answer.
  response.req.resume();
  if (code === "rate_limited" && !response.hasHeader("retry-after")) response.setHeader("retry-after", 1);
  sendJson(response, ERRORS[code].status, { error: { code, message } });
}

export function sendFailure(response: ServerResponse, error: unknown): void {
  const code = isRefusal(error) && isErrorCode(error.code) ? error.code : undefined;
  const request_id = requestIdOf(response);
  if (!code)
    logFault(`${response.req.method} ${response.req.url?.split("?")[0]} failed`, error, { request_id });
  if (response.headersSent) response.end();
  else if (code) sendError(response, code, (error as Error).message);
  else
    sendError(
      response,
      "internal",
      `The console could not finish this request. Its log has the cause, under ${request_id}.`,
    );
}

/** A failure midway breaks the connection, so that a part of a file is never taken for the whole. */
export async function sendDownload(
  response: ServerResponse,
  file: Download,
  readmit: () => Promise<unknown>,
): Promise<void> {
  response.writeHead(200, {
    "content-type": file.contentType,
    "content-disposition": `attachment; filename="${file.filename.replaceAll(/[^\w.-]/g, "_")}"`,
    "cache-control": "no-store",
    "x-content-type-options": "nosniff",
  });
  await pipeline(whileAdmitted(file.body, readmit), response).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ERR_STREAM_PREMATURE_CLOSE") throw error;
  });
}

/** A reader can keep a download open for as long as they like, until after they have lost the right. */
async function* whileAdmitted(body: Download["body"], readmit: () => Promise<unknown>): Download["body"] {
  let admittedAt = Date.now();
  for await (const piece of body) {
    if (Date.now() - admittedAt > READMIT_MS) {
      await readmit();
      admittedAt = Date.now();
    }
    yield piece;
  }
}

/** Server-sent events. Undefined is sent as a comment, which keeps proxies from closing a quiet stream. */
export async function sendEvents(response: ServerResponse, events: AsyncIterable<unknown>): Promise<void> {
  response.writeHead(200, {
    "content-type": "text/event-stream",
    "cache-control": "no-cache, no-transform",
    "x-accel-buffering": "no",
  });
  response.write("retry: 1000\n\n");
  for await (const event of events) {
    // A reader that has stopped reading gets a fresh start when it reconnects.
    if (response.writableNeedDrain) break;
    response.write(event === undefined ? ":\n\n" : `data: ${JSON.stringify(event)}\n\n`);
  }
  response.end();
}
