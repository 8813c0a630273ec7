-- CreateTable
CREATE TABLE "limit_buckets" (
    "bucket" TEXT NOT NULL,
    "project_id" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "meter" TEXT NOT NULL,
    "action_id" TEXT NOT NULL,
    "at" DOUBLE PRECISION NOT NULL,
    "used" DOUBLE PRECISION NOT NULL,
    "window_ms" DOUBLE PRECISION,
    "total" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "limit_buckets_pkey" PRIMARY KEY ("bucket")
);

-- CreateTable
CREATE TABLE "limit_bucket_cursors" (
    "project_id" TEXT NOT NULL,
    "position" BIGINT NOT NULL,

    CONSTRAINT "limit_bucket_cursors_pkey" PRIMARY KEY ("project_id")
);

-- CreateIndex
CREATE INDEX "limit_buckets_project_id_meter_at_idx" ON "limit_buckets"("project_id", "meter", "at");
