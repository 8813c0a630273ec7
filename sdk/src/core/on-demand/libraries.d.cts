import type { Ajv } from "ajv";
import type { Ajv2020 } from "ajv/dist/2020.js";
import type * as Re2 from "re2js" with { "resolution-mode": "import" };

export function loadAjv(): { Ajv: typeof Ajv; Ajv2020: typeof Ajv2020 };
export function loadRe2(): typeof Re2;
