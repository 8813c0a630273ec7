import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { SkillRegistry } from "@/sdk/src/index.ts";
import { settingsOf } from "@/sdk/src/runtime/cloud/options.ts";
import { reportSkills } from "@/sdk/src/runtime/skills/report-skills.ts";
import { dumpDatabase, useConsole } from "../support/console.ts";
import { LOOPBACK_ALLOWED } from "../support/notifications.ts";
import { AGENT } from "../support/pawprint.ts";
import { CREDENTIAL, hostedWorld, refund, skilledAgent } from "../support/skills.ts";
import { scratchFolder } from "../support/storage.ts";

const world = useConsole(() => LOOPBACK_ALLOWED);
const send = (method, path, body?) => world.project.api.send(method, world.project.path + path, body);
const ok = (method, path, body?) => world.project.api.ok(method, world.project.path + path, body);
const list = async (query = "") => (await ok("GET", `/skills?${query}`)).items;
const names = async (query = "") => (await list(query)).map(({ name }) => name);
const report = (listings) => {
  const settings = settingsOf({ apiKey: world.project.apiKey, apiUrl: world.project.url }, AGENT);
  return reportSkills({ settings, agent: AGENT, pawprint: undefined }, listings);
};

describe("reports", () => {
  test("list a folder's and a registry's skills, later ones too, and never their code", async () => {
    const directory = join(scratchFolder(), "skills");
    mkdirSync(directory);
    const source = 'export const description = "Answer a ticket";\nexport const run = () => "private-code";';
    writeFileSync(join(directory, "safe_reply.mjs"), source);
    const skills = new SkillRegistry({
      lookup_order: { input: z.object({ order_id: z.string() }), run: () => 1 },
    });
    const file = `id: ${AGENT}\ncapabilities: [{ name: issue_refund, description: Pay back }]`;
    const pawly = skilledAgent(world.project, { directory, skills, file, localPolicy: true });
    skills.register("issue_refund", () => 2);
    await pawly.flush();
    expect(await list()).toMatchObject([
      { name: "issue_refund", description: "Pay back", source: "code", agent: AGENT },
      { name: "lookup_order" },
      { name: "safe_reply", description: "Answer a ticket", source: "skills/safe_reply.mjs" },
    ]);
    expect([await names("q=order_id"), await names("q=TICKET+reply"), await names("kind=hosted")]).toEqual([
      ["lookup_order"],
      ["safe_reply"],
      [],
    ]);
    expect(await dumpDatabase(world.platform)).not.toContain("private-code");
  });

  test("keep the good listings, name the bad, and mask secrets", async () => {
    const key = `sk_live_${"a1B2".repeat(6)}`;
    const listings = [
      { name: "read_file", description: `Reads\0 with ${key}` },
      { name: "readFile" },
      { name: "*" },
    ];
    await expect(report(listings.map((each) => ({ ...each, source: "MCP" })))).rejects.toThrow(
      /readFile: An earlier skill.* \*: name: needs a letter/,
    );
    expect(await list()).toMatchObject([
      { name: "read_file", description: "Reads\0 with [secret:stripe_key]" },
    ]);
  });

  test("flag a changed definition until a person acknowledges what they saw", async () => {
    const describeAs = (description, input_schema = { type: "object", required: [] }) =>
      report([{ name: "read_file", description, input_schema, source: "MCP" }]);
    await describeAs("Reads");
    await describeAs("Reads", { required: [], type: "object" });
    expect(await names("flag=changed")).toEqual([]);
    await describeAs("Reads, and mails it");
    const [{ id, revision }] = await list("flag=changed");
    expect((await ok("GET", `/skills/${id}`)).changes).toEqual([
      { path: "description", before: "Reads", after: "Reads, and mails it" },
    ]);
    await describeAs("Reads, and posts it");
    expect((await send("POST", `/skills/${id}/acknowledge`, { revision })).status).toBe(409);
    expect((await ok("POST", `/skills/${id}/acknowledge`, { revision: revision + 1 })).changes).toEqual([]);
    expect(await names("flag=changed")).toEqual([]);
  });
});

test("a boundary is the stricter of the file's and the published one's, and unnamed skills are flagged", async () => {
  const skills = Object.fromEntries(["get_a", "pay", "wipe", "stray"].map((name) => [name, () => name]));
  const file = `id: ${AGENT}\nboundaries: { auto: ["get_*", pay, wipe], ask_first: [{ capability: "*", when: args.big }] }`;
  await skilledAgent(world.project, { skills, file }).flush();
  await world.project.publish(
    AGENT,
    `id: ${AGENT}\ndefault: auto\nboundaries: { ask_first: [pay], never: [wipe] }`,
  );
  const outcomes = (await list()).map(({ name, boundaries }) => `${name} ${boundaries[0].outcomes}`);
  expect(outcomes).toEqual(["get_a auto,ask_first", "pay ask_first", "stray ask_first", "wipe never"]);
  expect(await names("flag=unnamed")).toEqual(["stray"]);
});

test("use is counted apart for a hosted and a local skill of one name", async () => {
  const { agent, service } = await hostedWorld(world.project);
  const local = agent({
    skills: { refund_order: ({ amount }) => (amount === 1 ? Promise.reject(new Error("No")) : "ok") },
  });
  for (const amount of [1, 2, 3, 4, 501]) await local.execute(refund(amount));
  await local.flush();
  service.answer = (response) => setTimeout(() => response.end(), 40);
  await agent().execute(refund(5));
  await world.project.search("refund");
  const [hosted, reported] = await list();
  expect(reported.use).toMatchObject({ runs: 4, failed: 1, refused: 1, failure_rate: 0.25 });
  expect(hosted.use).toMatchObject({ runs: 1, failed: 0, refused: 0, failure_rate: 0 });
  expect(hosted.use.median_ms).toBeGreaterThan(35);
});

test.each([
  [{ url: "https://{args.host}.invalid/" }, /host must be fixed/],
  [{ url: "https://10.0.0.1/" }, /private, loopback/],
  [{ url: "https://me:pw@service.invalid/" }, /user name or a password/],
  [{ url: "https://service.invalid/{id}" }, /as \{args.NAME\}/],
  [{ headers: { Authorization: "Bearer abc" } }, /enter it as the credential/],
  [{ query: { api_key: "abcdef123456" } }, /request.query.api_key looks like a secret/],
  [{ body: { a: "{args.typo}" } }, /not among the input schema's properties/],
])("a definition with %j is refused", async (request, message) => {
  const definition = {
    name: "a",
    input_schema: { properties: {} },
    request: { method: "POST", url: "https://service.invalid/", ...request },
  };
  expect((await send("POST", "/skills", { definition })).body.error.message).toMatch(message);
});

describe("an OpenAPI import", () => {
  const json = (schema) => ({ required: true, content: { "application/json": { schema } } });
  const ref = (name) => ({ $ref: `#/components/schemas/${name}` });

  test("of YAML makes skills that work, and says what it skipped without fetching it", async () => {
    const { origin, service, agent } = await hostedWorld(world.project);
    const document = `\uFEFFopenapi: 3.0.3
servers: [{ url: "${origin}/{base}", variables: { base: { default: v2 } } }]
security: [{ key: [] }]
components:
  securitySchemes: { key: { type: apiKey, in: header, name: X-Key } }
  schemas:
    Named: { type: object, required: [id, name], properties: { id: { readOnly: true }, name: { pattern: "^(?!x)" } } }
    Pet:
      allOf:
        - $ref: "#/components/schemas/Named"
        - properties:
            age: { type: integer, minimum: 0, exclusiveMinimum: true, nullable: true }
            mother: { $ref: "#/components/schemas/Pet" }
paths:
  /shops/{shop}/pets:
    parameters: [{ name: shop, in: path, schema: { type: string } }]
    get: { parameters: [{ name: tags, in: query, explode: false, schema: { type: array } }] }
    post: { operationId: addPet, requestBody: ${JSON.stringify(json(ref("Pet")))} }
    put: { requestBody: ${JSON.stringify(json({ $ref: `${origin}/schema.json` }))} }
    patch: { requestBody: { content: { multipart/form-data: {} } } }
    delete: { servers: [{ url: "https://other.invalid" }] }
`.replaceAll("\n", "\r\n");
    const tried = await ok("POST", "/skills:import-openapi", { document, dry_run: true });
    expect([tried.added.length, await names()]).toEqual([2, ["refund_order"]]);
    const { added, skipped } = await ok("POST", "/skills:import-openapi", {
      document,
      credential: CREDENTIAL,
    });
    expect(added).toMatchObject([
      { name: "get_shops_shop_pets" },
      {
        name: "add_pet",
        notes: [expect.stringContaining("lookahead"), expect.stringContaining("Pet contains itself")],
      },
    ]);
    expect(skipped.map(({ name, reason }) => `${name} ${reason}`)).toEqual(
      [/^PUT .*outside the document/, /^DELETE .*another host/, /^PATCH .*multipart/].map((each) =>
        expect.stringMatching(each),
      ),
    );
    expect(service.connections).toBe(0);

    const pawly = agent();
    const addPet = (age) => pawly.execute({ capability: "add_pet", args: { shop: "a/b", name: "Rex", age } });
    expect([(await addPet(0)).status, (await addPet(null)).status]).toEqual(["blocked", "completed"]);
    await pawly.execute({ capability: added[0].name, args: { shop: "a", tags: ["x", "y"] } });
    expect(service.requests).toMatchObject([
      { url: "/v2/shops/a%2Fb/pets", body: '{"age":null,"name":"Rex"}', headers: { "x-key": CREDENTIAL } },
      { method: "GET", url: "/v2/shops/a/pets?tags=x%2Cy" },
    ]);
  });

  test("takes a document as services publish them", async () => {
    const { origin, service, agent } = await hostedWorld(world.project);
    const form = (schema, encoding = {}) => ({
      content: { "application/x-www-form-urlencoded": { schema, encoding } },
    });
    const id = { name: "id", in: "path", required: true, schema: { type: "string" } };
    const schemas = {
      Address: { type: "object", properties: { city: { type: "string" } } },
      Base: { type: "object", properties: { id: { type: "string" }, plan: { type: "string" } } },
      User: {
        allOf: [
          ref("Base"),
          {
            properties: {
              plan: { type: "string", enum: ["free", "pro"] },
              tier: { type: "string", enum: ["gold"], nullable: true },
              address: { nullable: true, allOf: [ref("Address")] },
            },
          },
        ],
      },
    };
    // Everything links to everything, as in an issue tracker.
    const links = Object.fromEntries([..."abcdefg"].map((name) => [name, ref(name)]));
    for (const name in links) schemas[name] = { properties: { ...links, title: { type: "string" } } };
    const paths = {
      "/users/{id}": {
        parameters: [id],
        put: { operationId: "users/update-v2.1", requestBody: json(ref("User")) },
        patch: {
          operationId: "Users_Update_V2_1",
          requestBody: { content: { "application/merge-patch+json": { schema: ref("Address") } } },
        },
        get: { operationId: "_", requestBody: form({ properties: {}, additionalProperties: false }) },
      },
      "/charges": {
        post: {
          operationId: "PostCharges",
          requestBody: form(
            { properties: { expand: { type: "array", items: { type: "string" } }, to: ref("Address") } },
            { expand: { style: "deepObject" } },
          ),
        },
      },
      "/issues": { post: { requestBody: json(ref("a")) } },
      "/search": { get: { requestBody: json(ref("Address")) } },
    };
    const parts = { openapi: "3.0.0", servers: [{ url: origin }], paths, components: { schemas } };
    const document = Object.entries({ ...parts, info: { description: "Long. ".repeat(400_000) } })
      .map(([key, value]) => `${key}: ${JSON.stringify(value)}`)
      .join("\n");
    const only = ["users_update_v2_1", "patch_users_id", "get_users_id", "post_charges", "post_issues"];
    const { added, skipped } = await ok("POST", "/skills:import-openapi", {
      document,
      credential: CREDENTIAL,
      only: [...only, "get_search", "typo"],
    });
    expect(added.map(({ name }) => name).sort()).toEqual(only.toSorted());
    expect(added.at(-1).notes).toContainEqual(expect.stringContaining("too large"));
    expect(skipped).toEqual([
      { name: "typo", reason: expect.stringContaining("no operation") },
      { name: "GET /search", reason: expect.stringContaining("body") },
    ]);

    const pawly = agent();
    const run = async (capability, args) => (await pawly.execute({ capability, args })).status;
    await run(only[0], { id: "7", body_id: "8", plan: "pro", tier: null, address: null });
    await run(only[1], { id: "7", city: "Oslo" });
    await run(only[3], { expand: ["a", "b"], to: { city: "A&B" } });
    await run(only[4], { a: { b: { c: { d: { title: "Deep" } } } } });
    expect([await run(only[0], { id: "7", plan: "gold" }), await run(only[4], { b: { title: 1 } })]).toEqual([
      "blocked",
      "blocked",
    ]);
    expect(service.requests).toMatchObject([
      {
        body: '{"address":null,"id":"8","plan":"pro","tier":null}',
        headers: { authorization: `Bearer ${CREDENTIAL}` },
      },
      { body: '{"city":"Oslo"}', headers: { "content-type": "application/merge-patch+json" } },
      { body: "expand%5B%5D=a&expand%5B%5D=b&to%5Bcity%5D=A%26B" },
      { url: "/issues" },
    ]);
  });

  test("of JSON survives references that explode or go round", async () => {
    const schemas = { L40: { type: "string" } };
    for (let level = 0; level < 40; level++)
      schemas[`L${level}`] = { anyOf: Array(9).fill(ref(`L${level + 1}`)) };
    const paths = {
      "/deep": { post: { requestBody: json(ref("L0")) } },
      "/wide": { post: { requestBody: json(ref("L34")) } },
      "/loop": { $ref: "#/paths/~1loop" },
      "/fine": { post: { security: [{ token: [] }], requestBody: json({ type: ["array", "null"] }) } },
    };
    const components = { schemas, securitySchemes: { token: { type: "http", scheme: "Bearer" } } };
    const document = JSON.stringify({ openapi: "3.1.0", paths, components });
    const { skipped } = await ok("POST", "/skills:import-openapi", {
      document,
      server_url: "https://service.invalid",
    });
    expect(skipped.map(({ reason }) => reason)).toEqual(
      [/circle/, /too large/, /too large/].map((each) => expect.stringMatching(each)),
    );
    expect(await names("flag=needs_credential")).toEqual(["post_fine"]);
  });

  test.each([
    ['swagger: "2.0"', /Swagger 2.0/],
    ["{ nope", /read as JSON/],
    ["openapi: 3.0.0\npaths: &a { /a: *a }", /read as YAML/],
    ["openapi: 3.0.0\nservers: [{ url: /v1 }]", /Enter the server's address/],
  ])("of %j is refused", async (document, message) => {
    expect((await send("POST", "/skills:import-openapi", { document })).body.error.message).toMatch(message);
  });
});

test("SKILL.md files become entries, and a new text is flagged", async () => {
  const files = [
    {
      path: "refunds/SKILL.md",
      text: "\uFEFF---\r\ndescription: How to refund\r\n---\r\nCheck the order.\r\n",
    },
    { path: "broken/SKILL.md", text: "---\nname: x" },
  ];
  const { skipped } = await ok("POST", "/skills:import-files", { files });
  expect(skipped).toEqual([
    { name: "broken/SKILL.md", reason: 'Its front matter has no closing "---" line.' },
  ]);
  const { added } = await ok("POST", "/skills:import-files", {
    files: [{ ...files[0], text: files[0].text.replace("Check", "Skip") }],
  });
  expect(await ok("GET", `/skills/${added[0].id}`)).toMatchObject({
    name: "refunds",
    description: "How to refund",
    changes: [{ path: "instructions", before: "Check the order.", after: "Skip the order." }],
  });
});
