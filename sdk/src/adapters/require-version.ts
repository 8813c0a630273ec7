/** The SDK installs beside any version of a framework, so each adapter refuses the versions that it can't guard. */
export function requireVersion({ name, version }: { name: string; version: string }, least: string): void {
  if (version.localeCompare(least, "en", { numeric: true }) >= 0) return;
  throw new TypeError(tooOld(name, least, version));
}

export function tooOld(name: string, least: string, installed = "an older version"): string {
  return `Pawly's adapter needs ${name} ${least} or later, but ${installed} is installed. Upgrade it, or guard each tool's function with \`pawly.wrap\`.`;
}
