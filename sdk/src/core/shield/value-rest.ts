// A password may hold spaces and shell operators, at which its first literal ends.
import type { LiteralReader } from "./literal-reader.ts";
import { isReference, literalEnd, mayBeProgram } from "./shell.ts";
import type { Span } from "./spans.ts";

const QUOTED_JOINT = /^[ ;&|()]+/;
const BARE_JOINT = /^(?:&(?:amp|lt|gt|quot|apos);|[;&|])/;
/** Unlike a program, a path, a wildcard or the next setting. */
const PASSWORD_LIKE = /^(?=.*[A-Z!@#%^])(?=.*[^A-Za-z_-])[^-/=*?[][^/=*?[]*$/;
/** With an empty variable in it, any word can be `rm`. `$$` is never empty. */
const VARIABLE_INSIDE = /(?<!\$)\$[\w!]|%.+%/;
/** What `cmd` drops from a program's name, and a minor version. */
const NOT_THE_NAME = /^@|\^|\.\d+/g;
const NAME_WITH_ARGUMENTS = /^[\w.-]+[ \t]+\S/;

/** macOS and Windows find a program in any case. In a URL, a password's last word goes on with `@`. */
function couldRun(word: string, after: string): boolean {
  if (VARIABLE_INSIDE.test(word)) return true;
  const name = word.replace(NOT_THE_NAME, "").toLowerCase();
  return !after.startsWith("@") && (mayBeProgram(name) || NAME_WITH_ARGUMENTS.test(name + after));
}

/** Hides a value from its first literal on, up to `limit` at most. In a request, operators stay in sight. */
export function hideValue(reader: LiteralReader, first: Span, into: Span[], limit = Infinity): void {
  const { text, role } = reader;
  const ahead = reader.ahead(first.end, limit);
  const quoted = reader.quotedRest(first.start, ahead);
  into.push(first);
  if (quoted !== undefined && role !== "request") return void (first.end += quoted.length);

  const joints = quoted === undefined ? BARE_JOINT : QUOTED_JOINT;
  let [rest, end] = [quoted ?? ahead, first.end];
  let isData: boolean | undefined;
  for (let joint; (joint = joints.exec(rest)?.[0]);) {
    const start = end + joint.length;
    const word = rest.slice(joint.length, literalEnd(rest, joint.length));
    const isNextWord = end === first.end && joint.trim() === "" && !word.startsWith("-");
    end = start + word.length;
    rest = rest.slice(joint.length + word.length);
    if (isReference(word)) return;
    if (isNextWord && (isData ??= reader.opensData(first.start - 1))) first.end = end;
    else if (PASSWORD_LIKE.test(word) && !couldRun(word, rest || text.charAt(end)))
      into.push({ ...first, start, end });
    else return;
  }
}
