-- CreateTable
CREATE TABLE "limit_refunds" (
    "bucket" TEXT NOT NULL,
    "at" DOUBLE PRECISION NOT NULL,
    "total" DECIMAL NOT NULL,

    CONSTRAINT "limit_refunds_pkey" PRIMARY KEY ("bucket","at")
);

INSERT INTO "limit_refunds"
SELECT "bucket", "at", sum(sum("amount")) OVER (PARTITION BY "bucket" ORDER BY "at")
FROM "limit_uses" WHERE "refunded" GROUP BY "bucket", "at";

-- DropIndex
DROP INDEX "limit_uses_bucket_at_idx";

-- AlterTable
ALTER TABLE "limit_uses" DROP COLUMN "action_id",
DROP COLUMN "refunded";

-- AlterTable
ALTER TABLE "limit_buckets" ADD COLUMN     "longest_window_ms" DOUBLE PRECISION NOT NULL DEFAULT 0,
ADD COLUMN     "prune_at" DOUBLE PRECISION;

UPDATE "limit_buckets" SET "longest_window_ms" = coalesce("window_ms", 0), "prune_at" = "at";

-- CreateIndex
CREATE INDEX "limit_buckets_prune_at_idx" ON "limit_buckets"("prune_at");
