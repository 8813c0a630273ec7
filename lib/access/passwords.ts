import { randomBytes, scrypt, timingSafeEqual } from "node:crypto";
import { z } from "zod";

/** One of OWASP's settings for scrypt: 64 MB for each hash. They are stored with it, so they can be raised. */
const COST = { N: 2 ** 16, r: 8, p: 2 };

export const newPassword = z.string().min(8, "must have at least 8 characters").max(1_024);

function derive(password: string, salt: string, cost: typeof COST): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    // Keyboards differ in how they encode an accented letter.
    scrypt(password.normalize("NFKC"), salt, 32, { ...cost, maxmem: 256 * cost.N * cost.r }, (error, key) =>
      error ? reject(error) : resolve(key),
    );
  });
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString("hex");
  return ["scrypt", COST.N, COST.r, COST.p, salt, (await derive(password, salt, COST)).toString("hex")].join(
    "$",
  );
}

/** Takes as long without a stored hash as with one, so timing doesn't tell who has an account. */
export async function verifyPassword(password: string, stored: string | null | undefined): Promise<boolean> {
  if (!stored) return hashPassword(password).then(() => false);
  const [, N, r, p, salt = "", key = ""] = stored.split("$");
  const derived = await derive(password, salt, { N: Number(N), r: Number(r), p: Number(p) });
  return timingSafeEqual(derived, Buffer.from(key, "hex"));
}
