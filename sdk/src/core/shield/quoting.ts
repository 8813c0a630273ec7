import { lazy } from "../text/memo.ts";
import { eachMatch, textBefore } from "./spans.ts";

/** These take quotes off their arguments, and run what is left. */
const READS_AGAIN =
  /\b(?:ssh|eval|watch|xargs|parallel|su)\s|sh -\w*c\b|\|[ \t]{0,16}(?:sudo )?[\w/]{0,20}sh\b/;
/** Text that every shell reads alike, then a quote that ends on its line. */
const NEXT_QUOTED = /[^"'`\\]*("[^"`\\$\n]*"|"\$\w+"|'[^'\\\n]*')/y;
const UNQUOTED_VARIABLE = /(?<!")\$\{?(\w+)/g;
const ASSIGNED = /(?<![\w-])(\w+)=$/;
/** Anywhere else, as after `echo`, an assignment may lose its quotes, and its second word become a program. */
const BEFORE_AN_ASSIGNMENT =
  /[\n;&|(,][ \t]*(?:(?:export|env|sudo|\w+=\S*) )*(?:docker [^\n;&|]* (?:-e|--env) )?\w+=$/;
const LOOK_BACK = 120;

/** Says of a position whether a quote opens there whose words are only data, should the text be a command. */
export function dataQuotes(text: string): (position: number) => boolean {
  const read = lazy(() => {
    const found = { openings: new Set<number>(), expanded: new Set<string>() };
    if (READS_AGAIN.test(text)) return found;
    eachMatch(NEXT_QUOTED, text, ({ 1: quoted = "" }) =>
      found.openings.add(NEXT_QUOTED.lastIndex - quoted.length),
    );
    eachMatch(UNQUOTED_VARIABLE, text, ({ 1: name = "" }) => found.expanded.add(name));
    return found;
  });
  return (position) => {
    const { openings, expanded } = read();
    if (!openings.has(position)) return false;
    const before = (position <= LOOK_BACK ? "\n" : "") + textBefore(text, position, LOOK_BACK);
    const name = ASSIGNED.exec(before)?.[1];
    return name === undefined || (!expanded.has(name) && BEFORE_AN_ASSIGNMENT.test(before));
  };
}
