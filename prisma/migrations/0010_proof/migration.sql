-- CreateTable
CREATE TABLE "signing_keys" (
    "id" INTEGER NOT NULL,
    "sealed" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "signing_keys_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ledger_trees" (
    "ledger_id" TEXT NOT NULL,
    "size" BIGINT NOT NULL,
    "checkpoint" TEXT NOT NULL,

    CONSTRAINT "ledger_trees_pkey" PRIMARY KEY ("ledger_id")
);

-- CreateTable
CREATE TABLE "ledger_tiles" (
    "ledger_id" TEXT NOT NULL,
    "level" INTEGER NOT NULL,
    "index" BIGINT NOT NULL,
    "hashes" BYTEA NOT NULL,

    CONSTRAINT "ledger_tiles_pkey" PRIMARY KEY ("ledger_id","level","index")
);

-- CreateTable
CREATE TABLE "ledger_checkpoints" (
    "ledger_id" TEXT NOT NULL,
    "size" BIGINT NOT NULL,
    "checkpoint" TEXT NOT NULL,
    "kept_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "ledger_checkpoints_pkey" PRIMARY KEY ("ledger_id","size")
);

-- CreateTable
CREATE TABLE "retentions" (
    "project_id" TEXT NOT NULL,
    "days" INTEGER,
    "swept" BIGINT NOT NULL DEFAULT 0,
    "skipped" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "retentions_pkey" PRIMARY KEY ("project_id")
);

-- CreateIndex
CREATE INDEX "deliveries_action_id_idx" ON "deliveries"("action_id");
