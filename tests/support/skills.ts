import { onTestFinished } from "vitest";
import { parsePawprint, Pawly, PolicyService, SkillService } from "@/sdk/src/index.ts";
import { apiClient, type TestProject } from "./api.ts";
import { AGENT } from "./pawprint.ts";
import { startReceiver } from "./receiver.ts";
import { scratchFolder } from "./storage.ts";

export const CREDENTIAL = "Zq8/vT3+kLm9-Xw2_Rb7&Yn4=Hd6";

const HOSTED_PAWPRINT = `id: ${AGENT}
default: auto
boundaries:
  ask_first: [{ capability: refund_order, when: args.amount > 20 }]
  never: [{ capability: refund_order, when: args.amount > 500 }]
`;

/** A published Pawprint, a pinned key, and the hosted skill `refund_order` that leads to a stand-in. */
export async function hostedWorld(project: TestProject, { request = {} } = {}) {
  const service = await startReceiver();
  onTestFinished(service.stop);
  service.answerWith(200, '{"refunded":true}');
  const origin = new URL(service.url).origin;
  const { api, path } = project;
  await project.publish(AGENT, HOSTED_PAWPRINT);
  const { api_key: apiKey } = await api.ok("POST", `${path}/keys`, { name: "Pinned", agent: AGENT });
  const definition = {
    name: "refund_order",
    description: "Give a customer their money back",
    input_schema: {
      required: ["order", "amount"],
      properties: { order: { type: "string" }, amount: { type: "number" }, password: {} },
    },
    request: {
      method: "POST",
      url: `${origin}/orders/{args.order}/refunds`,
      body: { amount: "{args.amount}", password: "{args.password}" },
      ...request,
    },
    auth: { type: "bearer" },
  };
  const { id } = await api.ok("POST", `${path}/skills`, { definition, credential: CREDENTIAL });
  const skillPath = `${path}/skills/${id}`;
  return {
    id,
    service,
    origin,
    definition,
    skillPath,
    apiKey,
    agent: (options = {}) => skilledAgent({ url: project.url, apiKey }, options),
    call: (input: object) =>
      apiClient(project.url, apiKey).send("POST", `/v1/skills/${id}:call`, {
        skill_id: id,
        input,
        context: {},
      }),
    edit: async (changes: object, more = {}) =>
      api.send("PUT", skillPath, {
        revision: (await api.ok("GET", skillPath)).revision,
        definition: { ...definition, request: { ...definition.request, ...changes } },
        ...more,
      }),
  };
}

/** An SDK with `SkillService.cloud`. */
export function skilledAgent(
  { url, apiKey }: { url: string; apiKey: string },
  { file = `id: ${AGENT}\ndefault: auto`, localPolicy = false, ...skills } = {},
) {
  const cloud = { apiKey, apiUrl: url, spoolDir: scratchFolder() };
  const pawly = new Pawly(parsePawprint(file), {
    skills: SkillService.cloud({ ...cloud, ...skills }),
    policy: localPolicy ? PolicyService.local() : PolicyService.cloud(),
  });
  onTestFinished(() => pawly.close());
  return pawly;
}

export const refund = (amount: number, more = {}) => ({
  capability: "refund_order",
  args: { order: "A-1", amount },
  ...more,
});
