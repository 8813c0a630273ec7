-- Retention used to pass over actions that are in doubt. Where it may have, it starts again, and counts anew what it skips.
UPDATE "retentions" r SET "swept" = 0, "skipped" = 0
WHERE EXISTS (SELECT FROM "reviews" WHERE "project_id" = r."project_id" AND "waits" = 'in_doubt' AND "seq" <= r."swept");
