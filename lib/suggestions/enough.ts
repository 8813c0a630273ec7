export const FEWEST_APPROVALS = 30;
const FEWEST_DAYS = 3;
/** This many need not be spread over days. If one such call in ten deserved a no, the odds of none are 1 in 200. */
const PLENTY_OF_APPROVALS = 50;

export const ENOUGH = `${FEWEST_APPROVALS} like calls approved unchanged on ${FEWEST_DAYS} days, or ${PLENTY_OF_APPROVALS} in less`;

export function isSpread(approvals: readonly { day: number }[]): boolean {
  return new Set(approvals.map(({ day }) => day)).size >= FEWEST_DAYS;
}

export function isEnough(approvals: readonly { day: number }[]): boolean {
  return approvals.length >= (isSpread(approvals) ? FEWEST_APPROVALS : PLENTY_OF_APPROVALS);
}
