import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import { sign, type Platform } from "./platform.ts";

const CIPHER = "aes-256-gcm";
const FORMAT = "v1";
const NONCE_BYTES = 12;
const TAG = { authTagLength: 16 };

type Keeper = Pick<Platform, "secret">;

/** Each place has its own key, so a sealed value that is copied to another row or column doesn't open there. */
function keyFor({ secret }: Keeper, place: string): Buffer {
  return Buffer.from(sign(secret, "sealing", place), "hex");
}

/** Encrypts a credential under the console's secret. `place` names where it is kept, such as a row and column. */
export function seal(keeper: Keeper, place: string, text: string): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, keyFor(keeper, place), nonce, TAG);
  const encrypted = Buffer.concat([cipher.update(text, "utf8"), cipher.final()]);
  return [FORMAT, ...[nonce, encrypted, cipher.getAuthTag()].map((part) => part.toString("base64url"))].join(
    ".",
  );
}

/** Undefined if it was altered, or sealed under another secret or for another place. */
export function unseal(keeper: Keeper, place: string, sealed: string): string | undefined {
  const [format, ...parts] = sealed.split(".");
  const [nonce, encrypted, tag] = parts.map((part) => Buffer.from(part, "base64url"));
  if (format !== FORMAT || !nonce || !encrypted || !tag) return undefined;
  try {
    const decipher = createDecipheriv(CIPHER, keyFor(keeper, place), nonce, TAG).setAuthTag(tag);
    return Buffer.concat([decipher.update(encrypted), decipher.final()]).toString("utf8");
  } catch {
    return undefined;
  }
}
