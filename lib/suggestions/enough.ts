export const FEWEST_APPROVALS = 30;
export const FEWEST_DAYS = 3;
/** This many need not be spread over days. */
export const PLENTY_OF_APPROVALS = 100;

export function isEnough(approvals: readonly { day: number }[]): boolean {
  if (approvals.length >= PLENTY_OF_APPROVALS) return true;
  return approvals.length >= FEWEST_APPROVALS && new Set(approvals.map(({ day }) => day)).size >= FEWEST_DAYS;
}
