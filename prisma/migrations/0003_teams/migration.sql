ALTER TABLE "ledger_heads" DROP CONSTRAINT "ledger_heads_project_id_fkey";

ALTER TABLE "users" ADD COLUMN     "credentials_changed_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
ADD COLUMN     "unproven" BOOLEAN NOT NULL DEFAULT false;

CREATE TABLE "invitations" (
    "id" TEXT NOT NULL,
    "organisation_id" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "role" "role" NOT NULL,
    "all_projects" BOOLEAN NOT NULL,
    "project_ids" TEXT[],
    "group_ids" TEXT[],
    "hash" TEXT NOT NULL,
    "inviter_id" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "invitations_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "sso_identities" (
    "issuer" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "user_id" TEXT NOT NULL,

    CONSTRAINT "sso_identities_pkey" PRIMARY KEY ("issuer","subject")
);

CREATE UNIQUE INDEX "invitations_hash_key" ON "invitations"("hash");

CREATE INDEX "invitations_inviter_id_idx" ON "invitations"("inviter_id");

CREATE UNIQUE INDEX "invitations_email_organisation_id_key" ON "invitations"("email", "organisation_id");

CREATE UNIQUE INDEX "sso_identities_user_id_issuer_key" ON "sso_identities"("user_id", "issuer");

CREATE INDEX "ledger_events_administrative" ON "ledger_events"("recorded_at", "project_id", "seq") WHERE (action_id IS NULL);

ALTER TABLE "invitations" ADD CONSTRAINT "invitations_organisation_id_fkey" FOREIGN KEY ("organisation_id") REFERENCES "organisations"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "invitations" ADD CONSTRAINT "invitations_inviter_id_fkey" FOREIGN KEY ("inviter_id") REFERENCES "memberships"("user_id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "sso_identities" ADD CONSTRAINT "sso_identities_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "users"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- An organisation has a ledger of its own.
INSERT INTO "ledger_heads" ("project_id") SELECT "id" FROM "organisations";
