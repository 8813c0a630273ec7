import { inspect, isDeepStrictEqual } from "node:util";
import * as ai from "ai";
import { isJsonObject, type JsonObject } from "../core/json.ts";
import { editedFields } from "./edited-fields.ts";

/** One call's input, as the AI SDK handed it to the tool. */
export interface Input {
  /** What is judged: what the model wrote, or the input itself if the application has changed it since. */
  args: unknown;
  /** The input to run with after a reviewer's edit. Throws if the edit doesn't fit the schema. */
  edit(edited: JsonObject): Promise<unknown>;
}

export interface InputReader {
  /** The tool's own schema, which also notes what it was given. */
  schema: ai.Schema;
  /** `recorded` is what the model wrote according to the history, which a client may have changed. */
  read(input: unknown, recorded: unknown): Promise<Input>;
}

export function inputReader(inputSchema: ai.Tool["inputSchema"]): InputReader {
  const schema = ai.asSchema(inputSchema);
  /** By parsed input. The text shows whether that was changed in place afterwards. */
  const parses = new WeakMap<object, { written: unknown; text: string }>();
  const validate: NonNullable<typeof schema.validate> = async (value) =>
    (await schema.validate?.(value)) ?? { success: true, value };
  const parse = async (value: unknown): Promise<unknown> => {
    const parsed = await validate(value);
    if (!parsed.success) throw parsed.error;
    return parsed.value;
  };

  /** Undefined unless the schema alone made this input of it. */
  const writtenFormOf = async (input: object, recorded: unknown): Promise<unknown> => {
    const known = parses.get(input);
    if (known) return known.text === textOf(input) ? known.written : undefined;
    if (recorded === undefined) return undefined;
    const parsed = await validate(structuredClone(recorded));
    return parsed.success && textOf(parsed.value) === textOf(input) ? recorded : undefined;
  };

  /** The reviewer saw values that had been through the schema, and must not be transformed again. */
  const editParsed = async (input: unknown, edited: JsonObject): Promise<unknown> => {
    if (!isJsonObject(input)) throw new Error("its input is not an object of named fields.");
    const edits = editedFields(edited, input);
    const parsed = Object(await parse(structuredClone(edited))) as JsonObject;
    if (Object.keys(edits).some((field) => !isDeepStrictEqual(parsed[field], edits[field])))
      throw new Error("it would transform the edited values a second time.");
    return { ...input, ...edits };
  };

  return {
    schema: ai.jsonSchema(() => schema.jsonSchema, {
      validate: async (written) => {
        const parsed = await validate(written);
        if (parsed.success && isJsonObject(parsed.value))
          parses.set(parsed.value, { written, text: textOf(parsed.value) });
        return parsed;
      },
    }),
    read: async (input, recorded) => {
      const written = isJsonObject(input) ? await writtenFormOf(input, recorded) : undefined;
      return isJsonObject(written)
        ? { args: written, edit: parse }
        : { args: input, edit: (edited) => editParsed(input, edited) };
    },
  };
}

/** A schema can produce values that JSON and `structuredClone` can't hold. */
function textOf(input: unknown): string {
  return inspect(input, { depth: null, maxArrayLength: null, maxStringLength: null, sorted: true });
}
