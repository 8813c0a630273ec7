ALTER TABLE "search_cursors" DROP CONSTRAINT "search_cursors_project_id_fkey";

DROP TABLE "receipt_terms";

CREATE TABLE "search_segments" (
    "id" BIGSERIAL NOT NULL,
    "project_id" TEXT NOT NULL,
    "live" BOOLEAN NOT NULL DEFAULT false,
    "begun_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "size" INTEGER NOT NULL DEFAULT 0,
    "length" INTEGER NOT NULL DEFAULT 0,
    "min_seq" BIGINT NOT NULL DEFAULT 0,
    "max_seq" BIGINT NOT NULL DEFAULT 0,
    "min_time" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "max_time" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "dead" TEXT NOT NULL DEFAULT '',
    "erased_at" TIMESTAMPTZ(3),
    "seqs" TEXT NOT NULL DEFAULT '',

    CONSTRAINT "search_segments_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "search_pages" (
    "segment_id" BIGINT NOT NULL,
    "last_key" TEXT NOT NULL,
    "data" TEXT NOT NULL,

    CONSTRAINT "search_pages_pkey" PRIMARY KEY ("segment_id","last_key")
);

CREATE TABLE "saved_searches" (
    "id" TEXT NOT NULL,
    "project_id" TEXT NOT NULL,
    "user_id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "search" TEXT NOT NULL,
    "shared" BOOLEAN NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "saved_searches_pkey" PRIMARY KEY ("id")
);

CREATE INDEX "search_segments_project_id_idx" ON "search_segments"("project_id");

CREATE UNIQUE INDEX "saved_searches_project_id_user_id_name_key" ON "saved_searches"("project_id", "user_id", "name");

ALTER TABLE "search_pages" ADD CONSTRAINT "search_pages_segment_id_fkey" FOREIGN KEY ("segment_id") REFERENCES "search_segments"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- The index is built again from the ledger.
DELETE FROM "search_cursors";

-- Keys sort as they do in the console. Pages are read on every search, so they stay in their rows, uncompressed,
-- and are too many to sample for statistics that no plan needs.
ALTER TABLE "search_pages"
  ALTER "last_key" TYPE TEXT COLLATE "C",
  ALTER "data" SET STORAGE EXTERNAL,
  ALTER "data" SET STATISTICS 0,
  ALTER "last_key" SET STATISTICS 1,
  ALTER "segment_id" SET STATISTICS 1,
  SET (toast_tuple_target = 8160);

ALTER TABLE "search_segments" ALTER "seqs" SET STORAGE EXTERNAL;
