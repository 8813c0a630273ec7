import { stem } from "porter2";
import { lazy, wordSet } from "./memo.ts";

/** Words of grammar and courtesy, which say nothing about what is wanted. */
export const stopWords = wordSet(`
  a an the this that these those some any each every all both either other another such same own
  i me my mine myself we us our ours ourselves you your yours yourself he him his she her hers
  it its itself they them their theirs someone something anyone anything
  what which who whom whose when where why how whether
  am is are was were be been being do does did done doing have has had having
  can could may might must shall should will would
  and or but so if then than as because while also too very just only really quite even still yet
  of to in on at by for with from into onto about over under between through during before after
  up down out off via per there here now again more most much many
  please kindly thanks thank hi hello hey`);

export const negations = wordSet("not no never without nor neither");

const IRREGULAR = `
  begin:began,begun break:broke,broken bring:brought build:built buy:bought catch:caught child:children
  choose:chose,chosen draw:drew,drawn drive:drove,driven eat:ate,eaten find:found fly:flew,flown
  forget:forgot,forgotten freeze:froze,frozen get:got,gotten give:gave,given go:went,gone,goes
  grow:grew,grown hide:hid,hidden hold:held keep:kept know:knew,known lend:lent lose:lost,loss make:made
  pay:paid,payment,payments person:people run:ran say:said see:seen sell:sold send:sent show:shown
  speak:spoke,spoken spend:spent steal:stole,stolen take:took,taken teach:taught tell:told
  think:thought withdraw:withdrew,withdrawn write:wrote,written analyze:analysis,analyses,analyse
  complain:complaint,complaints deliver:delivery,deliveries ship:shipment,shipments fail:failure,failures
  respond:response,responses subscribe:subscription,subscriptions describe:description,descriptions
  decide:decision,decisions convert:conversion,conversions summary:summarize,summarise,summarization
  notify:notification,notifications verify:verification modify:modification,modifications
  classify:classification identify:identification close:closure recover:recovery threaten:threat,threats`;

const baseForms = lazy(() => {
  const bases = new Map<string, string>();
  for (const entry of IRREGULAR.trim().split(/\s+/)) {
    const [base = "", ...forms] = entry.split(/[:,]/);
    for (const form of forms) bases.set(form, base);
  }
  return bases;
});

const LONGEST_WORD = 40;
const BRITISH_ISE = /(?<=[a-z]{3}[iy])s(?=(?:e[sdr]?|ing|ations?)$)/;
const BRITISH_OUR = /(?<=[a-z]{3})our(?=(?:s|ed|ing|ites?)?$)/;

/** The same string for every form of a lower-case word: `pays`, `paid`, `payment`. */
export function wordRoot(word: string): string {
  if (word.length > LONGEST_WORD) return word;
  const base = baseForms().get(word) ?? word;
  return stem(base.replace(BRITISH_ISE, "z").replace(BRITISH_OUR, "or"));
}

const NEGATED_VERB =
  /\b(?:cannot|[a-z]{2,6}n['’]t|(?:do|does|did|is|was|are|ca|wo|has|have|should|could|would)nt)\b/gi;
const CLITIC = /(?<=[a-z])['’](?:s|m|d|re|ve|ll)\b/gi;

/** `don't` and `can't` become `do not`; the ends of `I'm` and `Ann's` go. */
export function withoutContractions(text: string): string {
  return text.replace(NEGATED_VERB, "do not").replace(CLITIC, "");
}
