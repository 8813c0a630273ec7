const MAX_BYTES = 1024 * 1024;

export const PAWPRINT_FILES = ".yaml,.yml,.json";

export async function readPawprintFile(file: File): Promise<string> {
  if (file.size > MAX_BYTES) throw new Error(`${file.name} is over the limit of 1 MB.`);
  return file.text();
}

export function download(name: string, source: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([source]));
  link.download = `${name}.${/^\s*\{/.test(source) ? "json" : "yaml"}`;
  link.click();
  URL.revokeObjectURL(link.href);
}
