/** For what no caller is there to be told. */
export function warn(message: string): void {
  process.emitWarning(message, "PawlyWarning");
}
