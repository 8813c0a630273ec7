import type { Vocabulary } from "@/components/pawprints/code/completion.ts";
import { cardsOf, namesIn, type Card } from "@/lib/pawprints/board.ts";
import { examine, tryCall, type Findings, type Tried } from "@/lib/pawprints/examine.ts";
import { moveCapability } from "@/lib/pawprints/move.ts";
import type { Question } from "@/sdk/src/core/gate/trial.ts";
import { isJsonObject, type Json } from "@/sdk/src/core/json.ts";
import { parsePawprint } from "@/sdk/src/core/pawprint/parse.ts";
import type { Pawprint } from "@/sdk/src/core/pawprint/pawprint.ts";
import { boundedCache } from "@/sdk/src/core/text/memo.ts";
import { isWildcard, nameKey } from "@/sdk/src/core/policy/names.ts";
import { messageOf } from "@/sdk/src/core/refusal.ts";

// The SDK's core takes longer than a frame over a long Pawprint, so it works here, away from the typing.

export interface Analysis extends Findings {
  /** Left out while the text has errors. */
  outline?: { cards: Card[]; vocabulary: Vocabulary };
}

const parsed = boundedCache(4, parsePawprint);
const parsedFile = (file: string | undefined): Pawprint | undefined =>
  file === undefined ? undefined : parsed(file);

const TASKS = {
  analyse(source: string, agent: string, fileSource: string | undefined): Analysis {
    const file = parsedFile(fileSource);
    const { pawprint, ...findings } = examine(source, agent, file);
    const outline = pawprint && {
      cards: cardsOf(pawprint, file),
      vocabulary: vocabularyOf(pawprint, file ?? pawprint),
    };
    return { ...findings, outline };
  },
  idOf(source: string): string | undefined {
    try {
      return parsed(source).id;
    } catch {
      return undefined;
    }
  },
  move: moveCapability,
  tryCall: (question: Question, source: string, file: string | undefined): Tried =>
    tryCall(question, parsed(source), parsedFile(file)),
};
export type Tasks = typeof TASKS;

function vocabularyOf(text: Pawprint, file: Pawprint): Vocabulary {
  const declared = [...file.capabilities, ...text.capabilities].filter(({ input }) => input);
  const inputs = new Map(declared.map(({ name, input }) => [nameKey(name), input]));
  return namesIn(text, file)
    .filter((name) => !isWildcard(name))
    .map((name) => ({ name, fields: fieldsOf(inputs.get(nameKey(name))) }));
}

function fieldsOf(schema: Json | undefined): string[] {
  if (!isJsonObject(schema) || !isJsonObject(schema.properties)) return [];
  return Object.entries(schema.properties).flatMap(([name, inner]) => [
    name,
    ...fieldsOf(inner).map((field) => `${name}.${field}`),
  ]);
}

addEventListener("message", ({ data }: MessageEvent<{ task: keyof Tasks; input: unknown[] }>) => {
  try {
    postMessage({ value: (TASKS[data.task] as (...input: unknown[]) => unknown)(...data.input) });
  } catch (error) {
    postMessage({ error: messageOf(error) });
  }
});
