import type { JsonObject } from "../json.ts";
import { PRIVATE_FIELD } from "./private-fields.ts";
import { described, inert, listOf, positionOf, record, shorthand, type ValueOf } from "./shape.ts";
import * as value from "./values.ts";

/** A Pawprint as its file spells it, before the dialects are merged. */
export type PawprintFile = ValueOf<ReturnType<typeof pawprintShape>>;

/* eslint-disable @typescript-eslint/explicit-function-return-type --
   The shapes' return types are left to inference: they are the file's type, and can't drift from the parser. */

function skillShape() {
  return record(
    {
      input_schema: value.jsonSchema({ enforced: true }),
      output_schema: value.jsonSchema({ enforced: false }),
      public_usage_notes: listOf(value.text()),
      public_skill_card: value.anyJson(),
      license: record({ type: value.prose(), attribution_required: inert(value.flag()) }),
      protection: record({
        level: value.choice(["open", "protected", "vault"]),
        max_calls_per_user_per_day: value.number({ integer: true }),
        monitor_extraction: inert(value.flag()),
        raw_prompt_visible_to_model: inert(value.flag()),
        examples_visible_to_model: inert(value.flag()),
        allow_prompt_export: inert(value.flag()),
        allow_training_use: inert(value.flag()),
        allow_distillation: inert(value.flag()),
        require_no_train_route: inert(value.flag()),
        watermark_outputs: inert(value.flag()),
      }),
    },
    { ignored: PRIVATE_FIELD },
  );
}

function capabilityShape() {
  const name = value.name({ wildcards: false });
  const fields = {
    name,
    description: value.prose(),
    read_only: described("It changes nothing, so it may be recorded after it runs.", value.flag()),
    expects_secrets: described("A secret in its arguments is masked, but is no reason to ask.", value.flag()),
    title: described("The review queue's headline, with {args.field} filled in.", value.template("title")),
    link: described("A page for the reviewer, with {args.field} filled in.", value.template("link")),
    cost: described("A number or a CEL expression, checked against max_cost.", value.expression("amount")),
    input: described("A JSON Schema for the arguments.", value.jsonSchema({ enforced: true })),
    skill: skillShape(),
  };
  const full = record(fields, { required: ["name"], ignored: PRIVATE_FIELD });
  return shorthand(name, full, (only) => ({ at: positionOf(only), name: only }));
}

function targetsShape() {
  const names = value.namesOf(value.name({ wildcards: true }), { atLeastOne: true });
  return described("A name or a list of names; * stands for whole words.", names);
}

function boundariesShape() {
  const name = value.name({ wildcards: true });
  const common = {
    capability: targetsShape(),
    when: described("A CEL condition, such as args.amount > 20.", value.expression("condition")),
    reason: described("Told to the model and the reviewer.", value.prose()),
  };
  const review = {
    approvals: described("How many people must approve.", value.number({ minimum: 1, integer: true })),
    reviewers: described("The group that they must belong to.", value.text()),
    expires_after: value.duration(),
  };
  const entry = record(common, { required: ["capability"] });
  const reviewEntry = record({ ...common, ...review }, { required: ["capability"] });
  const expand = (only: ValueOf<typeof name>) => ({ at: positionOf(only), capability: [only] });
  const entries = value.namesOf(shorthand(name, entry, expand));
  const auto = described("What runs without review.", entries);
  const never = described("What never runs.", entries);
  const askFirst = described("What waits for a person.", value.namesOf(shorthand(name, reviewEntry, expand)));
  return record({ auto, allow: auto, ask_first: askFirst, review: askFirst, never, block: never });
}

function limitShape() {
  const fields = {
    name: described("Use is counted under this name, across versions.", value.name({ wildcards: false })),
    capability: targetsShape(),
    sum: described("What each call adds. Leave it out to count calls.", value.expression("amount")),
    per: described("Counts each value of this expression apart.", listOf(value.expression("key"))),
    max: value.number(),
    window: described("A rolling window. Leave it out to count for ever.", value.duration()),
    then: value.choice(["ask_first", "never"], { review: "ask_first", block: "never" }),
    count_failed: described("False gives a failed call's share back.", value.flag()),
  };
  return record(fields, { required: ["name", "max"] });
}

function budgetShape() {
  const name = value.name({ wildcards: false });
  const enforcement = described('"hard" refuses; anything else warns.', value.prose());
  const limit = { name, amount: value.number(), unit: value.prose(), enforcement };
  const threshold = { limit: name, percent: value.number() };
  return record({
    limits: listOf(record(limit, { required: ["name", "amount"] })),
    warning_thresholds: listOf(record(threshold, { required: ["limit", "percent"] })),
  });
}

function protectionShape() {
  return record({
    level: value.choice(["open", "standard", "protected", "confidential"]),
    assets: listOf(
      value.choice(["customer_data", "private_knowledge", "internal_workflow", "paid_api", "external_write"]),
    ),
    handling: value.choice(["auto", "cautious", "strict"]),
  });
}

export function pawprintShape() {
  const identity = {
    id: described("Names the agent, here and in the console.", value.text()),
    name: value.prose(),
    summary: value.prose(),
    description: value.prose(),
    role: value.prose(),
  };
  const fallback = value.choice(["ask_first", "never", "auto"], {
    review: "ask_first",
    block: "never",
    allow: "auto",
  });
  const escalate = record({ after: value.duration(), to: value.text() }, { required: ["after", "to"] });
  const fields = {
    ...identity,
    metadata: record(identity),
    capabilities: described("What the agent may ask for.", value.namesOf(capabilityShape())),
    boundaries: described("The strictest matching entry wins, whatever the order.", boundariesShape()),
    default: described("What happens when no entry matches.", value.located(fallback)),
    handoff: record({ to: value.prose(), when: value.namesOf(value.name({ wildcards: false })) }),
    style: record({ tone: value.prose(), format: value.prose() }),
    limits: described("Caps on how often or how much, across calls.", listOf(limitShape())),
    budget: budgetShape(),
    review: record({ expires_after: value.duration(), escalate }),
    protection: protectionShape(),
    skill: skillShape(),
    redact_keys: described("Fields to mask, besides the built-in ones.", value.namesOf(value.text())),
  };
  return record(fields, { ignored: /^(\$schema$|x-)/ });
}

/** The JSON Schema for editors, made from the shapes that the parser reads with. */
export function pawprintJsonSchema(): JsonObject {
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "Pawprint",
    ...pawprintShape().schema,
    type: "object",
    anyOf: [{ required: ["id"] }, { required: ["metadata"], properties: { metadata: { required: ["id"] } } }],
  };
}
