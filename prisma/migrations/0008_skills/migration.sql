-- CreateTable
CREATE TABLE "skills" (
    "id" TEXT NOT NULL,
    "project_id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "name_key" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "definition" TEXT NOT NULL,
    "acknowledged" TEXT NOT NULL,
    "revision" INTEGER NOT NULL DEFAULT 1,
    "sealed_credential" TEXT,
    "reported_at" TIMESTAMPTZ(3),
    "changed_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "skills_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "skills_project_id_kind_agent_name_key_key" ON "skills"("project_id", "kind", "agent", "name_key");

