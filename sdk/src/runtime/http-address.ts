/** Throws a TypeError that names the setting, and not the address, which may hold a secret. */
export function httpAddress(given: string | URL, setting: string): URL {
  const text = String(given);
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return new URL(text);
  throw new TypeError(`${setting} must be an address that starts with http:// or https://.`);
}
