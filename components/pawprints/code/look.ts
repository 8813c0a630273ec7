import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const color = (name: string): string => `var(--color-${name})`;
const tint = (name: string, percent: number): string =>
  `color-mix(in srgb, ${color(name)} ${percent}%, transparent)`;
const underline = (name: string): Record<string, string> => ({
  backgroundImage: "none",
  textDecoration: `underline wavy ${color(name)}`,
  textUnderlineOffset: "3px",
});

const colours = HighlightStyle.define([
  { tag: tags.definition(tags.propertyName), color: color("accent") },
  { tag: tags.string, color: color("good") },
  { tag: [tags.comment, tags.punctuation, tags.meta], color: color("muted") },
  { tag: [tags.labelName, tags.typeName], color: color("warn") },
]);

// The console's colours follow light and dark by themselves, so one theme serves both.
const theme = EditorView.theme({
  "&": { height: "100%", color: color("ink") },
  "&.cm-focused": { outline: `2px solid ${tint("accent", 45)}`, outlineOffset: "-2px" },
  ".cm-scroller": { fontFamily: "var(--font-mono)", lineHeight: "1.6" },
  ".cm-content": { caretColor: color("ink"), padding: "8px 0" },
  ".cm-gutters": { background: color("surface"), color: color("muted"), border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { paddingLeft: "12px" },
  ".cm-activeLine": { background: tint("accent", 8) },
  ".cm-tooltip, .cm-panels": {
    background: color("surface"),
    color: color("ink"),
    borderColor: color("edge"),
  },
  ".cm-tooltip": { borderRadius: "6px", maxWidth: "min(32rem, 90vw)" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--font-mono)" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: color("solid") },
  ".cm-panels": { zIndex: "10" },
  ".cm-textfield, .cm-button": { background: color("surface"), border: `1px solid ${color("edge")}` },
  ".cm-searchMatch": { background: tint("warn", 25) },
  ".cm-specialChar": { color: color("warn"), background: color("warn-soft") },
  ".cm-lintRange-error": underline("bad"),
  ".cm-lintRange-warning": underline("warn"),
  ".cm-lintRange-info": underline("muted"),
  "&.cm-merge-b .cm-changedLine": { background: color("good-soft") },
  "&.cm-merge-b .cm-changedText": { background: tint("good", 12), fontWeight: "600" },
  ".cm-deletedChunk": { background: color("bad-soft") },
  ".cm-deletedChunk .cm-deletedText": { background: tint("bad", 12), fontWeight: "600" },
  ".cm-collapsedLines:before, .cm-collapsedLines:after": { content: "none" },
  ".cm-collapsedLines": { background: color("canvas"), color: color("muted") },
});

/** How a Pawprint's text looks, wherever it is shown. */
export function look(label: string): Extension {
  return [
    yaml(),
    syntaxHighlighting(colours),
    theme,
    lineNumbers(),
    // What can't be seen could make a rule read differently from how it acts.
    highlightSpecialChars({ addSpecialChars: /[\p{Cf}\u00a0]/u }),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
  ];
}

/** Puts the cursor there, in the middle of the view. */
export function goTo(view: EditorView, line: number, column = 1): void {
  const { from, to } = view.state.doc.line(Math.min(Math.max(line, 1), view.state.doc.lines));
  const anchor = Math.min(from + column - 1, to);
  view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
}
