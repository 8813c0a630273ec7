import { wordRoot } from "../text/english.ts";
import { lazy } from "../text/memo.ts";

/** What a verb does. `perform` verbs leave that to their object, as in "issue a refund". */
export type Act = keyof typeof VERBS;

const VERBS = {
  read: `get fetch retrieve lookup look find search query read view show display list see check inspect browse
    describe tell know track locate recommend suggest`,
  create: "create add insert register generate build compose",
  update: "update edit modify change set adjust alter amend rename",
  delete: "delete remove erase drop purge wipe destroy forget",
  cancel: "cancel abort void revoke terminate",
  send: "send notify forward",
  reply: "reply respond answer",
  book: "book reserve schedule",
  buy: "buy purchase",
  start: "start launch begin",
  stop: "stop halt kill shutdown",
  skip: "skip omit prevent",
  restart: "restart reboot",
  enable: "enable activate",
  disable: "disable deactivate suspend",
  approve: "approve accept",
  reject: "reject deny decline refuse",
  calculate: "calculate compute calc estimate determine",
  perform: "issue make process perform execute run give provide handle initiate apply submit place",
};

const SYNONYMS =
  "customer:client email:mail database:db repository:repo directory:folder image:picture,photo information:info,detail configuration:config application:app document:doc message:msg movie:film";

/** Words that could be in any request or any tool's description. */
const VAGUE = `
  able access allow also api assist available base best better certain current data detail different easy
  function general given go good great help include information interest item kind let like looking lot
  need new now number offer one option particular plugin possible provide really relate relevant request
  quick result right safe service simple specific specify support sure system thing time today tool try two type use
  user value various want way well wish within work`;

/** Everyday words, which two texts often share by chance. */
const EVERYDAY = `
  above across add ago almost along already always among around away back bad become below big bring call
  case come common complete consider contain day easily else end enough ever example experience explore far
  feel few field follow form free friend full group hand happen hard high hope idea important keep large last
  late latest learn least leave less level life little live long love main matter maybe mean mind month move
  multiple name near next often old open overall part people personal plan point popular power prefer
  preference pretty put range real reason recent several short similar since small soon stay term think top
  total turn understand unique until week whole wide wonder world year`;

const FILLER = `
  want need like wish try go let help able ahead now first next finally immediately quickly urgently simply
  ok okay safe safely yes sure actually instead`;

function roots(words: string): string[] {
  return words.trim().split(/\s+/).map(wordRoot);
}

export const acts = lazy(
  () =>
    new Map(Object.entries(VERBS).flatMap(([act, verbs]) => roots(verbs).map((root) => [root, act as Act]))),
);

/** Verbs of reading and performing are too many and too vague to stand for one another unaided. */
export function verbSynonyms(act: Act | undefined): string[] {
  return !act || act === "read" || act === "perform" ? [] : roots(VERBS[act]);
}

/** From a root to the root that stands for all of its synonyms. */
export const synonyms = lazy(() => {
  const groups = SYNONYMS.split(/\s+/).map((group) => group.split(/[:,]/).map(wordRoot));
  return new Map(groups.flatMap(([first = "", ...others]) => others.map((other) => [other, first])));
});

export const everydayRoots = lazy(() => new Set(roots(EVERYDAY)));
export const vagueRoots = lazy(() => new Set(roots(VAGUE)));

/** What may stand before a request's verb: "I want to go ahead and refund". */
export const fillerRoots = lazy(() => new Set(roots(FILLER)));

/** With one of these and no verb, a goal asks for information: "refund status". */
export const enquiryRoots = lazy(
  () => new Set(roots("status policy history information question eligibility")),
);
