-- AlterTable
ALTER TABLE "pawprint_versions" ADD COLUMN     "note" TEXT,
ADD COLUMN     "pushed" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "restores" INTEGER;

-- CreateTable
CREATE TABLE "pawprint_drafts" (
    "project_id" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "user_id" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "revision" TEXT NOT NULL,
    "base_version" INTEGER NOT NULL,
    "updated_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "pawprint_drafts_pkey" PRIMARY KEY ("project_id","agent","user_id")
);

-- CreateTable
CREATE TABLE "pawprint_uses" (
    "project_id" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "file_hash" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "pawprint_uses_pkey" PRIMARY KEY ("project_id","agent","file_hash")
);

-- Until an agent next asks, its uploads are all that is known.
INSERT INTO "pawprint_uses" SELECT "project_id", "agent", "hash", "created_at" FROM "pawprint_files";
