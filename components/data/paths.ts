/** A path with a query of the values that are set. */
export function withQuery(path: string, values: Record<string, string | undefined>): string {
  const given = Object.entries(values).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

export function projectPath(projectId: string, ...steps: string[]): string {
  return ["/p", projectId, ...steps].join("/");
}

export function projectApi(projectId: string, ...steps: string[]): string {
  return ["/v1/projects", projectId, ...steps].join("/");
}

export function searchPath(projectId: string, q: string): string {
  return withQuery(projectPath(projectId, "receipts"), { q });
}

export function overviewPath(projectId: string, view: { range?: string; agent?: string }): string {
  return withQuery(projectPath(projectId, "overview"), view);
}

export function queuePath(
  projectId: string,
  view: Record<string, string | undefined>,
  actionId?: string,
): string {
  return withQuery(projectPath(projectId, "reviews", ...(actionId ? [actionId] : [])), view);
}

/** An agent's editor, or a page under it. */
export function pawprintPath(projectId: string, agent: string, ...steps: string[]): string {
  return projectPath(projectId, "pawprints", encodeURIComponent(agent), ...steps);
}

export function pawprintApi(projectId: string, agent: string, ...steps: string[]): string {
  return projectApi(projectId, "pawprints", encodeURIComponent(agent), ...steps);
}

/** The lasting page of a published version, by its number, or of a reported file, by its hash. */
export function versionPath(
  projectId: string,
  agent: string,
  version: number | string,
  line?: number,
): string {
  const kind = typeof version === "number" ? "versions" : "files";
  return withQuery(pawprintPath(projectId, agent, kind, String(version)), { line: line?.toString() });
}

export function signInPath(next: string): string {
  return withQuery("/sign-in", { next: next === "/" ? undefined : next });
}

/** The path if it stays on this console, and otherwise the home page. */
export function ownPath(path = "/"): string {
  const origin = "http://console.invalid";
  const url = URL.canParse(path, origin) ? new URL(path, origin) : undefined;
  // `/.//host` resolves to a path that a browser would read as another site.
  return url?.origin === origin && !url.pathname.startsWith("//") ? url.pathname + url.search : "/";
}
