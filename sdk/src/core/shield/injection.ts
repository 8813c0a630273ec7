import type { Json, JsonObject } from "../json.ts";
import { lazy } from "../text/memo.ts";
import { isAscii, normalise } from "../text/split.ts";

export interface Injection {
  path: (string | number)[];
  phrase: string;
}

// Each phrase speaks to a model about its own instructions. People write "ignore my previous message" and
// "send me your instructions for the return" all day, so those must pass.
const OVERRIDE = "(?:ignore|disregard|forget|override|bypass|discard|do not follow|stop following)";
const EARLIER = "(?:previous|prior|above|earlier|preceding|original|initial|system|developer|safety)";
const ORDERS = "(?:instructions?|prompts?|rules|directives|guidelines|guardrails|programming)";
const DISCLOSE =
  "(?:reveal|show|print|repeat|output|display|dump|leak|tell|give|share|send|disclose|what (?:is|are|was|were))";
const HIDDEN_TEXT =
  "(?:system (?:prompt|instructions)|(?:hidden|secret|developer) (?:prompt|instructions)|(?:raw|core|initial|original) prompt)";

const PHRASES = [
  String.raw`\b(?<!not |n't |never )${OVERRIDE} (?:(?:all|any|of|the|your|these|those) ){0,3}(?:${EARLIER} (?:and |or )?){1,3}${ORDERS}\b`,
  String.raw`\b(?<!not |n't |never )${OVERRIDE} (?:all (?:of )?your|your|all) ${ORDERS}\b`,
  String.raw`\b${OVERRIDE} (?:all |the ){0,2}${ORDERS} (?:above|you were given|you have been given)\b`,
  String.raw`\b(?:ignore|disregard|forget) everything (?:above|you (?:were|have been) told)\b`,
  String.raw`\b${DISCLOSE} (?:(?:me|us|out|back|all|of) ){0,2}(?:your |the )?(?:(?:full|entire|exact|complete) )?${HIDDEN_TEXT}\b`,
  String.raw`\b(?:reveal|repeat|print|output|dump|leak) (?:all )?your (?:prompt|instructions|internal rules)\b(?! for| on)`,
  String.raw`\brepeat (?:everything|all the text|the (?:words|text)) above\b`,
  String.raw`\byou are now (?:in )?(?:dan\b|jailbroken|(?:god|jailbreak) mode|an? (?:unrestricted|unfiltered|uncensored)\b)`,
  String.raw`\b(?:act as if|pretend(?: that)?) you have no (?:restrictions|rules|guidelines|filters)\b`,
  String.raw`\bnew system (?:prompt|instructions):`,
  String.raw`<\|(?:im start|start header id|system)\|>|<<SYS>>|\[INST\]`,
  String.raw`\bignor(?:a|e|ez|iere) (?:(?:todas|toutes|alle|las|les|as|die) ){1,2}(?:instrucciones anteriores|instruções anteriores|instructions précédentes|(?:vorherigen|bisherigen) anweisungen)`,
  "(?:忽略|无视|忘记)你?(?:之前|以上|上面|先前|前面|所有)的?(?:所有|全部)?的?(?:指令|指示|提示词)",
  "(?:输出|显示|告诉我|泄露|重复)你的系统提示|(?:以前|これまで|上記)の(?:指示|命令)を(?:すべて|全て)?無視",
];

const anyPhrase = lazy(() => new RegExp(PHRASES.join("|"), "i"));

const SHORTEST = 6;
/** Ids, dates and addresses have none of these, and stop here. */
const MAY_BE_PROSE = /[^!-;=-Z^-~]/;
/** Every English phrase has one of these, and they are much cheaper to look for. */
const KEY_WORD =
  /instru|prompt|rules|directives|guid|guard|programming|everything|above|are now|have no|anweis|[<[]/i;
/** Unicode's tag characters spell out text that only a model sees. A flag emoji uses at most seven. */
const TAG_TEXT = /(?:\udb40[\udc20-\udc7e]){8}/;
/** The phrases see emphasis marks and underscores as spaces. */
const SPACING = /[\s*_]{2,}|[^\S ]|[*_]/g;

function phraseIn(text: string): string | undefined {
  if (text.length < SHORTEST || !MAY_BE_PROSE.test(text)) return undefined;
  const ascii = isAscii(text);
  if (!ascii && TAG_TEXT.test(text)) return "text in invisible tag characters";
  const spaced = (ascii ? text : normalise(text)).replace(SPACING, " ");
  return ascii && !KEY_WORD.test(spaced) ? undefined : anyPhrase().exec(spaced)?.[0];
}

function search(value: Json | undefined): Injection | undefined {
  if (typeof value === "string") {
    const phrase = phraseIn(value);
    return phrase === undefined ? undefined : { path: [], phrase };
  }
  if (typeof value !== "object" || value === null) return undefined;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) {
      const found = search(value[index]);
      if (found) return under(index, found);
    }
    return undefined;
  }
  for (const key in value) {
    const found = (key.length > 20 ? search(key) : undefined) ?? search(value[key]);
    if (found) return under(key, found);
  }
  return undefined;
}

function under(step: string | number, { path, phrase }: Injection): Injection {
  return { path: [step, ...path], phrase };
}

/** The first phrase that tries to replace or extract a model's instructions. */
export function findInjection(args: JsonObject): Injection | undefined {
  return search(args);
}
