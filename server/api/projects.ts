import { demoSchema, runDemo } from "@/lib/demo/run-demo.ts";
import { endpoint, type Endpoint } from "@/lib/http/endpoint.ts";
import { pageOf } from "@/lib/platform/fields.ts";
import { followChanges } from "@/lib/projects/follow-changes.ts";
import {
  createProject,
  listProjects,
  projectInput,
  projectSchema,
  renameProject,
} from "@/lib/projects/projects.ts";

export const projectEndpoints: Endpoint[] = [
  endpoint({
    method: "GET",
    path: "/v1/projects",
    summary: "List the projects that you are in.",
    response: pageOf(projectSchema),
    run: listProjects,
  }),
  endpoint({
    method: "POST",
    path: "/v1/projects",
    summary: "Create a project.",
    input: projectInput,
    response: projectSchema,
    run: createProject,
  }),
  endpoint({
    method: "PATCH",
    path: "/v1/projects/{project_id}",
    summary: "Rename a project.",
    input: projectInput,
    response: projectSchema,
    run: renameProject,
  }),
  endpoint({
    method: "GET",
    path: "/v1/changes",
    summary:
      "Follow changes: an event `{ project_id }` for each project at first, then whenever its actions change, and `{ renamed }` with its id when its name does.",
    response: "events",
    held: true,
    run: followChanges,
  }),
  endpoint({
    method: "POST",
    path: "/v1/demo",
    summary: "Run the example agent in the demo project.",
    response: demoSchema,
    run: runDemo,
  }),
];
