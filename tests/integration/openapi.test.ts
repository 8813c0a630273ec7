import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { ENDPOINTS } from "@/server/api/index.ts";
import { cloudAgent, REFUND } from "../support/agent.ts";
import { apiClient } from "../support/api.ts";
import { useConsole } from "../support/console.ts";

const world = useConsole();

test("the document describes every endpoint, and real answers fit it", async () => {
  const { project } = world;
  const document = await apiClient(project.url).ok("GET", "/v1/openapi.json");
  const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema(document, "api");
  const validator = (method, path, part) =>
    ajv.getSchema(
      `api#/paths/${encodeURIComponent(path.replaceAll("/", "~1"))}/${method.toLowerCase()}/${part}/content/application~1json/schema`,
    );
  for (const { method, path, response, input, upload } of ENDPOINTS) {
    if (typeof response !== "string") expect(validator(method, path, "responses/200"), path).toBeDefined();
    if (input && !upload && method !== "GET")
      expect(validator(method, path, "requestBody"), path).toBeDefined();
  }

  const { pawly } = cloudAgent(project);
  const { actionId } = await pawly.execute(REFUND);
  const fits = async (path) => {
    const body = await project.api.ok(
      "GET",
      path.replace("{project_id}", project.id).replace("{action_id}", actionId),
    );
    const validate = validator("GET", path, "responses/200");
    expect(validate(body) || validate.errors, path).toBe(true);
    expect(validate({ items: [{}] }), path).toBe(false);
  };
  await fits("/v1/projects/{project_id}/reviews");
  await project.approve(actionId, { args: { amount: 1 }, note: "Less" });
  await pawly.resume(actionId);
  await pawly.flush();
  for (const path of ["receipts", "receipts/{action_id}", "keys"])
    await fits(`/v1/projects/{project_id}/${path}`);

  const commands = validator("POST", "/v1/agent/commands", "requestBody");
  expect(
    [{ op: "read", action_id: "a" }, { op: "approve" }].map((command) =>
      commands({ agent: "a", commands: [command] }),
    ),
  ).toEqual([true, false]);
});
