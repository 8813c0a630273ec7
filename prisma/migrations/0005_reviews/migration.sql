ALTER TABLE "actions" ADD COLUMN     "due" DOUBLE PRECISION,
ADD COLUMN     "run" TEXT;

CREATE TABLE "reviews" (
    "action_id" TEXT NOT NULL,
    "project_id" TEXT NOT NULL,
    "seq" BIGINT NOT NULL,
    "position" BIGINT NOT NULL,
    "run" TEXT,
    "agent" TEXT NOT NULL,
    "capability" TEXT NOT NULL,
    "label" TEXT NOT NULL,
    "risk" TEXT NOT NULL,
    "waits" TEXT,
    "result" TEXT,
    "groups" TEXT[],
    "barred" TEXT[],

    CONSTRAINT "reviews_pkey" PRIMARY KEY ("action_id","project_id")
);

CREATE TABLE "review_viewers" (
    "user_id" TEXT NOT NULL,
    "action_id" TEXT NOT NULL,
    "project_id" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "until" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "review_viewers_pkey" PRIMARY KEY ("action_id","project_id","user_id")
);

CREATE TABLE "grants" (
    "id" TEXT NOT NULL,
    "project_id" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "action_id" TEXT NOT NULL,
    "definition" TEXT NOT NULL,
    "uses" INTEGER NOT NULL DEFAULT 0,
    "max_uses" INTEGER NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    "revoked_at" TIMESTAMPTZ(3),

    CONSTRAINT "grants_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "pauses" (
    "project_id" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "paused" BOOLEAN NOT NULL,
    "switches" INTEGER NOT NULL,
    "by" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "pauses_pkey" PRIMARY KEY ("project_id","agent")
);

CREATE INDEX "reviews_project_id_position_seq_idx" ON "reviews"("project_id", "position", "seq") WHERE (waits IS NOT NULL);

CREATE INDEX "reviews_pending_idx" ON "reviews"("project_id", "agent") WHERE (waits = 'pending');

CREATE INDEX "reviews_run_idx" ON "reviews"("run") WHERE (waits IS NOT NULL);

CREATE INDEX "reviews_project_id_capability_seq_idx" ON "reviews"("project_id", "capability", "seq") WHERE (result IS NOT NULL);

CREATE INDEX "grants_project_id_expires_at_idx" ON "grants"("project_id", "expires_at");

CREATE INDEX "actions_run_seq_idx" ON "actions"("run", "seq") WHERE (run IS NOT NULL);

CREATE INDEX "actions_project_id_agent_due_idx" ON "actions"("project_id", "agent", "due") WHERE (due IS NOT NULL);

CREATE TABLE "review_sightings" (
    "action_id" TEXT NOT NULL,
    "project_id" TEXT NOT NULL,
    "user_id" TEXT NOT NULL,
    "version" INTEGER NOT NULL,

    CONSTRAINT "review_sightings_pkey" PRIMARY KEY ("action_id","project_id","user_id")
);

