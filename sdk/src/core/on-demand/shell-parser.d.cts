import type * as Unbash from "unbash" with { "resolution-mode": "import" };

export function loadUnbash(): Pick<typeof Unbash, "forEachChild" | "parse">;
