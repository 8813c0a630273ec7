import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "./storage.ts";

/** A self-signed certificate for one name. `path` is for NODE_EXTRA_CA_CERTS. */
export function makeCertificate(name: string) {
  const folder = scratchFolder();
  const [keyPath, path] = [join(folder, "key.pem"), join(folder, "certificate.pem")];
  const request = `req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=${name} -addext subjectAltName=DNS:${name}`;
  execFileSync("openssl", [...request.split(" "), "-keyout", keyPath, "-out", path], { stdio: "pipe" });
  return { key: readFileSync(keyPath), cert: readFileSync(path), path };
}
