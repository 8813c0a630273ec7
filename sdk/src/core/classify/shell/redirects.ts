import type { Redirection } from "unbash";
import { UNKNOWN } from "../places.ts";
import { reportPath } from "./files.ts";
import type { Site } from "./site.ts";
import { lookUp } from "./state.ts";
import { textOf, wordText } from "./words.ts";

/** Reports the files, and gives the site with the input that the redirects set. */
export function redirect(redirects: readonly Redirection[], site: Site, printsNothing: boolean): Site {
  const { report, state } = site;
  const lookup = (name: string): string => lookUp(state, name);
  let { input } = site;
  for (const each of redirects) {
    if (each.type === "HereDoc") {
      input = each.body.parts ? textOf(each.body.parts, lookup) : each.body.text;
      continue;
    }
    const target = each.target ? wordText(each.target, lookup) : UNKNOWN;
    if (each.type === "HereString") input = target;
    else if (each.operator.endsWith("&") && /^\d*-?$/.test(target)) continue;
    else {
      const wipes = printsNothing && /^>\|?$/.test(each.operator) && !target.startsWith("/dev/");
      if (each.operator.startsWith("<") && target !== "/dev/null") input = UNKNOWN;
      if (wipes) report.command({ program: ">", level: "destructive" }, "A redirect empties a file.");
      reportPath(target, each.operator.includes(">") ? "write" : "read", site);
    }
  }
  const listed = redirects.some((each) => each.operator.startsWith("<")) ? undefined : site.listed;
  return redirects.length === 0 ? site : { ...site, input, listed };
}
