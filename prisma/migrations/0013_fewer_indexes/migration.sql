DROP INDEX "actions_project_id_status_seq_idx";
