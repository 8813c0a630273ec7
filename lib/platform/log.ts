type Fields = Record<string, string | number | undefined>;

/** One JSON object to a line. Fields are ours, never a body, a query or a header: those hold secrets. */
export function log(level: "info" | "warn" | "error", message: string, fields: Fields): void {
  const line = JSON.stringify({ time: new Date().toISOString(), level, message, ...fields });
  if (level === "info") console.log(line);
  else console.error(line);
}

/** Only the stack: a driver's error also carries its query's parameters, which hold users' data. */
export function logFault(what: string, error: unknown, fields: Fields = {}): void {
  log("error", what, { ...fields, error: error instanceof Error ? error.stack : String(error) });
}
