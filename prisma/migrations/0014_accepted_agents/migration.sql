-- CreateTable
CREATE TABLE "accepted_agents" (
    "project_id" TEXT NOT NULL,
    "agent" TEXT NOT NULL,

    CONSTRAINT "accepted_agents_pkey" PRIMARY KEY ("project_id","agent")
);

-- CreateTable
CREATE TABLE "waiting_agents" (
    "project_id" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "key_id" TEXT NOT NULL,
    "asked_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "waiting_agents_pkey" PRIMARY KEY ("project_id","agent")
);

-- Agents that have a receipt keep working. A project with nothing published accepts them when it first publishes.
INSERT INTO "accepted_agents" SELECT DISTINCT "project_id", "agent" FROM "actions"
WHERE "project_id" IN (SELECT "project_id" FROM "pawprint_versions");
