/** Only the stack: a driver's error also carries its query's parameters, which hold users' data. */
export function logFault(what: string, error: unknown): void {
  console.error(
    `${new Date().toISOString()} ${what}: ${error instanceof Error ? error.stack : String(error)}`,
  );
}
