CREATE TYPE "role" AS ENUM ('viewer', 'reviewer', 'developer', 'admin', 'owner');

CREATE TABLE "organisations" (
    "id" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "organisations_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "users" (
    "id" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "password_hash" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "users_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "memberships" (
    "user_id" TEXT NOT NULL,
    "organisation_id" TEXT NOT NULL,
    "role" "role" NOT NULL,

    CONSTRAINT "memberships_pkey" PRIMARY KEY ("user_id")
);

CREATE TABLE "sessions" (
    "id" TEXT NOT NULL,
    "user_id" TEXT NOT NULL,
    "user_agent" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "sessions_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "user_tokens" (
    "id" TEXT NOT NULL,
    "user_id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "prefix" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "user_tokens_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "sign_in_throttles" (
    "subject" TEXT NOT NULL,
    "attempts" INTEGER NOT NULL,
    "resets_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "sign_in_throttles_pkey" PRIMARY KEY ("subject")
);

CREATE TABLE "projects" (
    "id" TEXT NOT NULL,
    "organisation_id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "is_demo" BOOLEAN NOT NULL DEFAULT false,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "projects_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "project_keys" (
    "id" TEXT NOT NULL,
    "project_id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "prefix" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "agent" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "last_used_at" TIMESTAMPTZ(3),
    "expires_at" TIMESTAMPTZ(3),
    "revoked_at" TIMESTAMPTZ(3),
    "replaced_by_id" TEXT,

    CONSTRAINT "project_keys_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "pawprint_files" (
    "project_id" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "pawprint_files_pkey" PRIMARY KEY ("project_id","hash")
);

CREATE TABLE "pawprint_versions" (
    "project_id" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "source" TEXT NOT NULL,
    "published_by" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "pawprint_versions_pkey" PRIMARY KEY ("project_id","agent","version")
);

CREATE TABLE "ledger_heads" (
    "project_id" TEXT NOT NULL,
    "version" BIGINT NOT NULL DEFAULT 0,
    "size" BIGINT NOT NULL DEFAULT 0,

    CONSTRAINT "ledger_heads_pkey" PRIMARY KEY ("project_id")
);

CREATE TABLE "ledger_events" (
    "project_id" TEXT NOT NULL,
    "seq" BIGINT NOT NULL,
    "action_id" TEXT,
    "type" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "recorded_at" TIMESTAMPTZ(3) NOT NULL,
    "content_hash" TEXT NOT NULL,
    "salt" TEXT,
    "content" TEXT,

    CONSTRAINT "ledger_events_pkey" PRIMARY KEY ("project_id","seq")
);

CREATE TABLE "actions" (
    "id" TEXT NOT NULL,
    "project_id" TEXT NOT NULL,
    "seq" BIGINT NOT NULL,
    "agent" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "deadline" DOUBLE PRECISION,
    "twin" TEXT,
    "state" TEXT NOT NULL,

    CONSTRAINT "actions_pkey" PRIMARY KEY ("id","project_id")
);

CREATE TABLE "working_copies" (
    "action_id" TEXT NOT NULL,
    "project_id" TEXT NOT NULL,
    "copy" TEXT NOT NULL,

    CONSTRAINT "working_copies_pkey" PRIMARY KEY ("action_id","project_id")
);

CREATE TABLE "idempotency_keys" (
    "key" TEXT NOT NULL,
    "project_id" TEXT NOT NULL,
    "action_id" TEXT NOT NULL,
    "fingerprint" TEXT NOT NULL,

    CONSTRAINT "idempotency_keys_pkey" PRIMARY KEY ("key","project_id")
);

CREATE TABLE "limit_uses" (
    "bucket" TEXT NOT NULL,
    "at" DOUBLE PRECISION NOT NULL,
    "seq" BIGINT NOT NULL,
    "action_id" TEXT NOT NULL,
    "amount" DECIMAL NOT NULL,
    "total" DECIMAL NOT NULL,
    "refunded" BOOLEAN NOT NULL,

    CONSTRAINT "limit_uses_pkey" PRIMARY KEY ("bucket","at","seq")
);

CREATE TABLE "receipt_terms" (
    "project_id" TEXT NOT NULL,
    "seq" BIGINT NOT NULL,
    "terms" TEXT[],

    CONSTRAINT "receipt_terms_pkey" PRIMARY KEY ("project_id","seq")
);

CREATE TABLE "search_cursors" (
    "project_id" TEXT NOT NULL,
    "indexed" BIGINT NOT NULL DEFAULT 0,

    CONSTRAINT "search_cursors_pkey" PRIMARY KEY ("project_id")
);

CREATE UNIQUE INDEX "users_email_key" ON "users"("email");

CREATE INDEX "sessions_user_id_idx" ON "sessions"("user_id");

CREATE UNIQUE INDEX "user_tokens_hash_key" ON "user_tokens"("hash");

CREATE INDEX "user_tokens_user_id_idx" ON "user_tokens"("user_id");

CREATE UNIQUE INDEX "projects_one_demo" ON "projects"("organisation_id") WHERE (is_demo);

CREATE UNIQUE INDEX "project_keys_hash_key" ON "project_keys"("hash");

CREATE INDEX "project_keys_project_id_idx" ON "project_keys"("project_id");

CREATE INDEX "ledger_events_action_id_idx" ON "ledger_events"("action_id");

CREATE INDEX "actions_project_id_seq_idx" ON "actions"("project_id", "seq");

CREATE INDEX "actions_project_id_status_seq_idx" ON "actions"("project_id", "status", "seq");

CREATE INDEX "actions_deadline_idx" ON "actions"("deadline") WHERE (deadline IS NOT NULL);

CREATE INDEX "actions_twin_idx" ON "actions"("twin") WHERE (twin IS NOT NULL);

CREATE INDEX "idempotency_keys_action_id_idx" ON "idempotency_keys"("action_id");

CREATE INDEX "limit_uses_bucket_at_idx" ON "limit_uses"("bucket", "at") WHERE (refunded);

CREATE INDEX "receipt_terms_terms_idx" ON "receipt_terms" USING GIN ("terms");

ALTER TABLE "memberships" ADD CONSTRAINT "memberships_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "users"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "memberships" ADD CONSTRAINT "memberships_organisation_id_fkey" FOREIGN KEY ("organisation_id") REFERENCES "organisations"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "sessions" ADD CONSTRAINT "sessions_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "users"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "user_tokens" ADD CONSTRAINT "user_tokens_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "users"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "projects" ADD CONSTRAINT "projects_organisation_id_fkey" FOREIGN KEY ("organisation_id") REFERENCES "organisations"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "project_keys" ADD CONSTRAINT "project_keys_project_id_fkey" FOREIGN KEY ("project_id") REFERENCES "projects"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "pawprint_files" ADD CONSTRAINT "pawprint_files_project_id_fkey" FOREIGN KEY ("project_id") REFERENCES "projects"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "pawprint_versions" ADD CONSTRAINT "pawprint_versions_project_id_fkey" FOREIGN KEY ("project_id") REFERENCES "projects"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "ledger_heads" ADD CONSTRAINT "ledger_heads_project_id_fkey" FOREIGN KEY ("project_id") REFERENCES "projects"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "search_cursors" ADD CONSTRAINT "search_cursors_project_id_fkey" FOREIGN KEY ("project_id") REFERENCES "projects"("id") ON DELETE RESTRICT ON UPDATE CASCADE;


-- The ledger only grows. The one change that it allows is erasing an event's content, which leaves its hash.
CREATE FUNCTION refuse_ledger_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_OP = 'UPDATE' THEN
    OLD.salt := NULL;
    OLD.content := NULL;
    IF NEW IS NOT DISTINCT FROM OLD THEN
      RETURN NEW;
    END IF;
  END IF;
  RAISE EXCEPTION 'The ledger is append-only';
END
$$;

CREATE TRIGGER ledger_rows_stay BEFORE UPDATE OR DELETE ON "ledger_events"
  FOR EACH ROW EXECUTE FUNCTION refuse_ledger_change();
CREATE TRIGGER ledger_table_stays BEFORE TRUNCATE ON "ledger_events"
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_ledger_change();
