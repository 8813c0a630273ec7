// People write amounts in decimal, and 0.1 + 0.2 must not come out over a limit of 0.3.

const RELIABLE_DIGITS = 15;

export function isAmount(value: unknown): value is number {
  return typeof value === "number" && value >= 0 && value < Infinity;
}

/** The sum, rounded to the digits that the larger operand can hold. */
export function addDecimal(a: number, b: number): number {
  const sum = a + b;
  if (Number.isInteger(sum) || !Number.isFinite(sum)) return sum;
  const places = RELIABLE_DIGITS - Math.ceil(Math.log10(Math.max(Math.abs(a), Math.abs(b), Math.abs(sum))));
  return places < 0 || places > 100 ? sum : Number(sum.toFixed(places));
}

/** The short decimal that a product or quotient just missed. One that doesn't end, like 1/3, is left alone. */
export function snapToDecimal(value: number): number {
  if (Number.isInteger(value)) return value;
  const rounded = Number(value.toPrecision(RELIABLE_DIGITS));
  return rounded === Number(value.toPrecision(RELIABLE_DIGITS - 2)) ? rounded : value;
}

/** Whether a total is over `max`, forgiving the drift of a million additions but never a hundredth of a cent. */
export function exceeds(total: number, max: number): boolean {
  return total - max > Math.min(max * 1e-10, 5e-5);
}
