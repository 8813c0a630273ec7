import { createPrivateKey, createPublicKey, generateKeyPairSync, sign, verify } from "node:crypto";
import type { Sql } from "@/lib/db/database.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { sha256 } from "@/lib/platform/ids.ts";
import { perConsole, type Platform } from "@/lib/platform/platform.ts";
import { seal, unseal } from "@/lib/platform/sealing.ts";
import { openCheckpoint, type Checkpoint } from "@/sdk/src/core/proof/checkpoint.ts";
import { signNote, verifierKey } from "@/sdk/src/core/proof/note.ts";

const PLACE = "signing_keys.sealed";

export interface Signer {
  publicKey: string;
  /** The text as a signed note. */
  sign(text: string): string;
  /** Undefined unless this key signed it. */
  open(note: string): Checkpoint | undefined;
}

const known = perConsole("signing key", (): { signer?: Signer } => ({}));

// Of instances that start together, one wins. A key that has signed anything is never replaced.
const MAKE_KEY = `INSERT INTO signing_keys (id, sealed) SELECT 1, $1
  WHERE NOT EXISTS (SELECT FROM ledger_trees) AND NOT EXISTS (SELECT FROM ledger_checkpoints) ON CONFLICT DO NOTHING`;

export async function signerOf(platform: Platform): Promise<Signer> {
  return (known(platform).signer ??= signerFrom(await privateKeyOf(platform)));
}

/** Also true while there is no key, or no table for one. */
export async function opensSigningKey(sql: Sql, secret: string): Promise<boolean> {
  if ((await sql("SELECT 1 WHERE to_regclass('signing_keys') IS NULL")).length > 0) return true;
  const keys = await sql<{ sealed: string }>("SELECT sealed FROM signing_keys");
  return keys.every(({ sealed }) => unseal({ secret }, PLACE, sealed) !== undefined);
}

async function privateKeyOf(platform: Platform): Promise<string> {
  const stored = async (): Promise<string | undefined> =>
    (await platform.db.prisma.signingKey.findUnique({ where: { id: 1 } }))?.sealed;
  if ((await stored()) === undefined) {
    const pem = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });
    await platform.db.sql(MAKE_KEY, [seal(platform, PLACE, pem.toString())]);
  }
  const sealed =
    (await stored()) ??
    refuse(
      "signing_key_lost",
      "The key that signed this console's checkpoints is gone from the database. Restore a backup.",
    );
  return (
    unseal(platform, PLACE, sealed) ??
    refuse(
      "signing_key_lost",
      "The ledger's signing key doesn't open with this console's secret, so nothing is being sealed. " +
        "Start the console with its original PAWLY_SECRET.",
    )
  );
}

/** The public key is worked out and not stored, so that an edit of the database can't put another in its place. */
function signerFrom(pem: string): Signer {
  const privateKey = createPrivateKey(pem);
  const publicHalf = createPublicKey(privateKey);
  const publicKey = verifierKey(
    sha256,
    Buffer.from(publicHalf.export({ format: "jwk" }).x ?? "", "base64url"),
  );
  return {
    publicKey,
    sign: (text) => signNote(text, publicKey, (message) => sign(null, message, privateKey)),
    open: (note) =>
      openCheckpoint(
        { sha256, verify: (_, message, signature) => verify(null, message, publicHalf, signature) },
        note,
        publicKey,
      ),
  };
}
