-- CreateTable
CREATE TABLE "notification_channels" (
    "id" TEXT NOT NULL,
    "project_id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "enabled" BOOLEAN NOT NULL,
    "off_because" TEXT,
    "events" TEXT[],
    "all_actions" BOOLEAN NOT NULL DEFAULT false,
    "sealed_url" TEXT,
    "sealed_secret" TEXT,
    "sealed_old_secret" TEXT,
    "old_secret_ends_at" TIMESTAMPTZ(3),
    "position" BIGINT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "notification_channels_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "deliveries" (
    "id" TEXT NOT NULL,
    "number" BIGSERIAL NOT NULL,
    "project_id" TEXT NOT NULL,
    "channel_id" TEXT NOT NULL,
    "topic" TEXT NOT NULL,
    "action_id" TEXT,
    "seq" BIGINT,
    "recipient" TEXT,
    "size" INTEGER NOT NULL DEFAULT 1,
    "status" TEXT NOT NULL,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "due_at" TIMESTAMPTZ(3),
    "response_status" INTEGER,
    "detail" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "deliveries_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "digest_items" (
    "delivery_id" TEXT NOT NULL,
    "action_id" TEXT NOT NULL,

    CONSTRAINT "digest_items_pkey" PRIMARY KEY ("delivery_id","action_id")
);

-- CreateIndex
CREATE INDEX "notification_channels_project_id_created_at_idx" ON "notification_channels"("project_id", "created_at");

-- CreateIndex
CREATE UNIQUE INDEX "notification_channels_one_email" ON "notification_channels"("project_id") WHERE (kind = 'email');

-- CreateIndex
CREATE INDEX "deliveries_channel_id_due_at_idx" ON "deliveries"("channel_id", "due_at") WHERE (due_at IS NOT NULL);

-- CreateIndex
CREATE INDEX "deliveries_channel_id_created_at_idx" ON "deliveries"("channel_id", "created_at");

-- CreateIndex
CREATE INDEX "deliveries_project_id_number_idx" ON "deliveries"("project_id", "number");

