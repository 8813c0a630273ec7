import { eachMatch, spanOf, textBefore, type Span } from "./spans.ts";

const CARD_SHAPE =
  /(?<![\w#+-]|\d[.,])[2-6]\d{3}(?:\d{9,15}|([ -])\d{4}\1\d{4}\1\d{4}|([ -])\d{6}\2\d{4,5})(?![\w]|[.-]\d|-\w)/g;
// Visa, Mastercard, American Express, Diners Club, JCB, Discover and UnionPay, each with its lengths.
const ISSUED =
  /^(?:4\d{15}(?:\d{3})?|(?:5[1-5]|2[2-7])\d{14}|3[47]\d{13}|3[068]\d{12}|35\d{14}|6(?:011|[245]\d\d)\d{12}(?:\d{3})?)$/;
const CARD_WORD = /card|visa|amex|credit|debit|charge|\bpay\b|(?<![a-z])(?:cc|pan)(?![a-z])|卡/i;
const ID_FIELD =
  /(?:^|[_ -])(?:id|ID)s?$|[a-z](?:Id|ID)s?$|(?:[oO]rder|[iI]nvoice|[tT]racking|[rR]eference|[sS]erial|sku|isbn|imei)(?:_?[nN](?:o|umber))?s?$/;
const ID_LABEL =
  /(?:#|\b(?:id|order|invoice|tracking|ref|reference|ticket|serial|sku|isbn|imei|transaction)(?:[ _](?:id|number|no))?)["'.:=# ]{0,4}$/i;
const SHORTEST_CARD = 14;

function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let place = 0; place < digits.length; place++) {
    const value = Number(digits[digits.length - 1 - place]) * (place % 2 === 1 ? 2 : 1);
    sum += value > 9 ? value - 9 : value;
  }
  return sum % 10 === 0;
}

/** In a table of character codes, four groups in a row pass the check digit now and then. */
function isInTable(text: string, start: number, end: number): boolean {
  const around = `${textBefore(text, start, 21)} ${text.slice(end, end + 21)}`;
  const groups: string[] = around.match(/\b[\dA-F]{4}\b/g) ?? [];
  return groups.length >= 4 && groups.some((group) => /[A-F]/.test(group));
}

/** Whether the field's name or the words just before call this number an id. */
export function isCalledId(text: string, position: number, field: string): boolean {
  return (position === 0 && ID_FIELD.test(field)) || ID_LABEL.test(textBefore(text, position, 24));
}

/**
 * One long number in ten passes the check digit by chance. So a `certain` card is also written in groups,
 * or called a card by its field or the words before it.
 */
export function findCards(text: string, field: string, sureness: "certain" | "likely", into: Span[]): void {
  if (text.length < SHORTEST_CARD) return;
  eachMatch(CARD_SHAPE, text, (match) => {
    const digits = match[0].replace(/\D/g, "");
    if (!ISSUED.test(digits) || !passesLuhn(digits) || isCalledId(text, match.index, field)) return;
    const grouped = digits !== match[0];
    if (grouped && isInTable(text, match.index, match.index + match[0].length)) return;
    if (sureness === "likely" || grouped || CARD_WORD.test(`${field} ${textBefore(text, match.index, 40)}`)) {
      into.push(spanOf(match, "card_number"));
    }
  });
}

/** Whether a JSON number has as many digits as a card's. */
export function isCardSized(value: number): boolean {
  return value >= 1e13 && Number.isSafeInteger(value);
}
