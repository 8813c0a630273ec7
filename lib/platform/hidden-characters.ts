const HIDDEN = String.raw`(?![ \n\t])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800\uFFFC]`;

const PICTURE = String.raw`\p{Extended_Pictographic}(?:\uFE0F|\p{Emoji_Modifier})?`;
const KEYCAP = String.raw`[\d#*]\uFE0F\u20E3`;
/** Only the three that exist: any other run of tag characters is hidden text. */
const TAG_FLAGS = ["gbeng", "gbsct", "gbwls"].map((region) =>
  String.fromCodePoint(0x1f3f4, ...[...region].map((letter) => 0xe0000 + letter.charCodeAt(0)), 0xe007f),
);
/** Emoji are made with joiners and selectors, which are hidden characters anywhere else. */
const EMOJI = [...TAG_FLAGS, KEYCAP, String.raw`${PICTURE}(?:\u200D${PICTURE}){0,3}`].join("|");

const EMOJI_OR_HIDDEN = new RegExp(`${EMOJI}|((?:${HIDDEN}){1,64})`, "gu");

/** Like `split` with a capture: ordinary text at even places, runs of hidden characters at odd ones. */
export function splitAtHidden(text: string): string[] {
  const pieces: string[] = [];
  let position = 0;
  for (const { 1: hidden, index } of text.matchAll(EMOJI_OR_HIDDEN)) {
    if (hidden === undefined) continue;
    pieces.push(text.slice(position, index), hidden);
    position = index + hidden.length;
  }
  pieces.push(text.slice(position));
  return pieces;
}

function hex(code: number): string {
  return code.toString(16).padStart(4, "0");
}

export function codePointsOf(hidden: string): string {
  return [...hidden].map((character) => `U+${hex(character.codePointAt(0) ?? 0).toUpperCase()}`).join(" ");
}

/** Indenting something large and deep could make it a hundred times larger. */
const MOST_INDENTED = 200_000;

/** Valid JSON for the same value, with every hidden character written as an escape. */
export function visibleJson(value: unknown): string {
  const compact = JSON.stringify(value);
  return splitAtHidden(compact.length > MOST_INDENTED ? compact : JSON.stringify(value, null, 2))
    .map((piece, place) =>
      place % 2 ? piece.replace(/./gs, (unit) => `\\u${hex(unit.charCodeAt(0))}`) : piece,
    )
    .join("");
}
