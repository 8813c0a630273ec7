import type { Sha256 } from "./merkle.ts";

// Signed notes and verifier keys, as c2sp.org/signed-note has them.

const KEY_NAME = "pawly";
const ED25519 = 1;
const KEY_ID_BYTES = 4;
const SIGNATURE_LINE = /^— [^\s+]+ [A-Za-z0-9+/]+={0,2}$/;

export interface Crypto {
  sha256: Sha256;
  /** Ed25519, with the public key as PEM. */
  verify(publicKey: string, message: Uint8Array, signature: Uint8Array): boolean;
}

const utf8 = (text: string): Uint8Array => new TextEncoder().encode(text);
const toBase64 = (bytes: readonly number[]): string => btoa(String.fromCharCode(...bytes));
const hexBytes = (hex: string): number[] => (hex.match(/../g) ?? []).map((pair) => parseInt(pair, 16));

/** What comes before an Ed25519 key's own bytes in its DER form (RFC 8410). */
const SPKI_PREFIX = hexBytes("302a300506032b6570032100");

/** Empty unless it is base64 in its one right spelling, so that no character of a note can change unseen. */
function fromBase64(text: string): number[] {
  if (!/^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/.test(text)) return [];
  const binary = atob(text);
  return btoa(binary) === text ? [...binary].map((character) => character.charCodeAt(0)) : [];
}

export function hexToBase64(hex: string): string {
  return toBase64(hexBytes(hex));
}

export function base64ToHex(text: string): string {
  return fromBase64(text)
    .map((byte) => byte.toString(16).padStart(2, "0"))
    .join("");
}

/** A public key as one line: its name, its id and its bytes. */
export function verifierKey(sha256: Sha256, publicKey: Iterable<number>): string {
  const typed = [ED25519, ...publicKey];
  const id = sha256(Uint8Array.from([...utf8(`${KEY_NAME}\n`), ...typed])).slice(0, 2 * KEY_ID_BYTES);
  return `${KEY_NAME}+${id}+${toBase64(typed)}`;
}

function partsOf(key: string): { id: number[]; bytes: number[] } {
  const [, id = "", ...encoded] = key.split("+");
  return { id: hexBytes(id), bytes: fromBase64(encoded.join("+")).slice(1) };
}

export function isVerifierKey(sha256: Sha256, key: string): boolean {
  const { bytes } = partsOf(key);
  return bytes.length === 32 && verifierKey(sha256, bytes) === key;
}

export function signNote(text: string, key: string, sign: (message: Uint8Array) => Uint8Array): string {
  return `${text}\n— ${KEY_NAME} ${toBase64([...partsOf(key).id, ...sign(utf8(text))])}\n`;
}

/** The note's text, if this key signed it. Other signatures, such as a witness's, are passed over. */
export function openNote({ verify }: Crypto, note: string, key: string): string | undefined {
  const end = note.lastIndexOf("\n\n") + 1;
  const text = note.slice(0, end);
  const { id, bytes } = partsOf(key);
  const pem = `-----BEGIN PUBLIC KEY-----\n${toBase64([...SPKI_PREFIX, ...bytes])}\n-----END PUBLIC KEY-----\n`;
  const signatures = note.slice(end + 1).split("\n");
  if (signatures.pop() !== "" || !signatures.every((line) => SIGNATURE_LINE.test(line))) return undefined;
  const isSigned = signatures.some((line) => {
    const signed = fromBase64(new RegExp(`^— ${KEY_NAME} (\\S{92})$`).exec(line)?.[1] ?? "");
    return (
      id.every((byte, place) => signed[place] === byte) &&
      verify(pem, utf8(text), Uint8Array.from(signed.slice(KEY_ID_BYTES)))
    );
  });
  return isSigned ? text : undefined;
}
