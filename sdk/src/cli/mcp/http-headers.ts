import { validateHeaderName, validateHeaderValue } from "node:http";
import { CommandError } from "../support/command.ts";
import { fieldsOf, revisionOf, type Fields, type Message } from "./json-rpc.ts";

export type Headers = Record<string, string>;

/** The user's headers. Their values are secrets, so no error quotes one. */
export function givenHeaders(options: readonly string[]): Headers {
  const token = process.env.PAWLY_MCP_TOKEN?.trim();
  const lines = [...(token ? [`Authorization: Bearer ${token}`] : []), ...options.map(withVariables)];
  return Object.fromEntries(
    lines.map((line) => {
      const [, name = "", value = ""] = /^([^:]*):(.*)$/s.exec(line) ?? [];
      try {
        validateHeaderName(name);
        validateHeaderValue(name, value.trim());
      } catch {
        throw new CommandError(
          "usage",
          'A header must be "Name: value", in characters that a header can hold.',
        );
      }
      return [name.toLowerCase(), value.trim()];
    }),
  );
}

function withVariables(text: string): string {
  return text.replace(/\$\{(\w+)\}/g, (_whole, name: string) => {
    const value = process.env[name];
    if (!value) throw new CommandError("usage", `A header uses ${name}, which is not set.`);
    return value;
  });
}

/** A server that refuses a request may quote its credentials. */
export function withoutValues(text: string, headers: Headers): string {
  const words = Object.values(headers).flatMap((value) => value.match(/[^\s"\\]{8,}/g) ?? []);
  return words.reduce((hidden, word) => hidden.replaceAll(word, "[secret:token]"), text);
}

/** What the 2026-07-28 revision repeats of a request in its headers, for proxies to route by. */
export function mirroredHeaders({ method, params }: Message, inputSchema: Fields | undefined): Headers {
  const revision = revisionOf(params);
  if (!revision || !method) return {};
  const name = params?.name ?? params?.uri ?? params?.taskId;
  return {
    "mcp-protocol-version": revision,
    "mcp-method": method,
    ...(typeof name === "string" && { "mcp-name": encoded(name) }),
    ...Object.fromEntries(argumentHeaders(inputSchema, params?.arguments)),
  };
}

function argumentHeaders(schema: unknown, value: unknown): [string, string][] {
  const { "x-mcp-header": name, properties } = fieldsOf(schema);
  if (value === undefined || value === null) return [];
  if (typeof value !== "object")
    return typeof name === "string" ? [[`mcp-param-${name}`, encoded(String(value))]] : [];
  return Object.entries(fieldsOf(properties)).flatMap(([key, inner]) =>
    argumentHeaders(inner, fieldsOf(value)[key]),
  );
}

function encoded(text: string): string {
  const isPlain = /^[\t -~]+$/.test(text) && text === text.trim() && !/^=\?base64\?.*\?=$/.test(text);
  return isPlain ? text : `=?base64?${Buffer.from(text).toString("base64")}?=`;
}
