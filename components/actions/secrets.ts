import type { MaskedSecret } from "@/sdk/src/core/call.ts";

/** The secrets under one field, with paths that start inside it. */
export function secretsIn(secrets: readonly MaskedSecret[], step: string | number): MaskedSecret[] {
  return secrets
    .filter(({ path }) => path[0] === step)
    .map((secret) => ({ ...secret, path: secret.path.slice(1) }));
}
