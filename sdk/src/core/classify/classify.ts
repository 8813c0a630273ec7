import type { JsonObject } from "../json.ts";
import { carriesCommand } from "./commands.ts";
import { levelOfName, type RiskLevel } from "./verbs.ts";

export interface Classification {
  level: RiskLevel;
  /** Sentences that say why. They never quote an argument's value. */
  reasons: string[];
}

/** How much harm a tool call can do, from the tool's name and the text in its arguments. */
export function classify({ tool, args }: { tool: string; args?: JsonObject }): Classification {
  if (carriesCommand(args)) return { level: "destructive", reasons: ["It carries a command."] };
  const level = levelOfName(tool);
  return { level, reasons: [`The tool's name suggests that it is ${level}.`] };
}
