import { z } from "zod";
import { fields } from "@/lib/platform/fields.ts";
import type { Json } from "@/sdk/src/core/json.ts";
import { MAX_HOSTED_TIMEOUT_MS } from "@/sdk/src/core/protocol/hosted.ts";
import { MAX_PART_BYTES } from "@/sdk/src/core/protocol/limits.ts";
import { listingFields } from "../definition.ts";

export const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"] as const;

const headerName = z.string().regex(/^[\w!#$%&'*+.^`|~-]{1,100}$/, "must be the name of a header");
const template = z.string().max(4_000);
/** Top-level fields of a JSON reply, each with the values that count. */
const replyFields = z.record(z.string(), z.array(z.union([z.string(), z.number(), z.boolean()])).min(1));

const authSchema = z.discriminatedUnion("type", [
  z.strictObject({ type: z.enum(["none", "bearer", "basic", "url"]) }),
  z.strictObject({ type: z.literal("header"), name: headerName }),
  z.strictObject({ type: z.literal("query"), name: z.string().min(1).max(100) }),
]);
export type Auth = z.infer<typeof authSchema>;

// Strict, because a mistyped key would otherwise send another request than was meant.
export const hostedDefinitionSchema = z
  .strictObject({
    ...listingFields,
    request: z.strictObject({
      method: z.enum(METHODS),
      url: template.trim().describe("Its path may hold `{args.NAME}`, as may the values below."),
      query: z.record(z.string().min(1), template).optional(),
      headers: z.record(headerName, template).optional(),
      body: z
        .preprocess((body) => ({ body }), fields("request"))
        .transform(({ body }): Json | undefined => body)
        .optional(),
      encoding: z.enum(["json", "form"]).default("json"),
      timeout_ms: z.int().min(100).max(MAX_HOSTED_TIMEOUT_MS).default(10_000),
      max_reply_bytes: z.int().min(1).max(MAX_PART_BYTES).default(MAX_PART_BYTES),
    }),
    auth: authSchema.default({ type: "none" }).describe("Where the credential goes."),
    reply: z
      .strictObject({
        completed_when: replyFields.optional().describe("A 2xx without all of these has failed."),
        in_doubt_when: replyFields.optional(),
        in_doubt_statuses: z.array(z.int().min(300).max(599)).optional(),
      })
      .optional(),
  })
  .meta({ id: "HostedDefinition" });

export type HostedDefinition = z.infer<typeof hostedDefinitionSchema>;
export type HostedDraft = z.input<typeof hostedDefinitionSchema>;

export const credentialSchema = z
  .string()
  .trim()
  .regex(/^[ -~]{8,8000}$/, "must be 8 to 8,000 plain ASCII characters")
  .describe("A token, `user:password` for `basic`, or the whole address for `url`. It is never shown again.");
