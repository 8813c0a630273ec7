import { EXIT, type Output } from "../support/command.ts";

export interface Outcome {
  file: string;
  agent: string;
  status: "published" | "would_publish" | "pulled" | "unchanged" | "ahead" | "conflict";
  /** The one that governs now; 0 for none. */
  version: number;
  message: string;
}

export function outputOf(files: Outcome[]): Output {
  const ok = files.every(({ status }) => status !== "conflict");
  const lines = files.map(({ file, message }) => `${file}: ${message}`);
  return { exitCode: ok ? EXIT.ok : EXIT.failed, json: { ok, files }, lines };
}
