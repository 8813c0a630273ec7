import { SETUP_TOKEN } from "./storage.ts";

export const OWNER = { email: "owner@example.com", password: "correct horse battery" };

/** A client of one console's HTTP API, as one credential. */
export function apiClient(url: string, token?: string) {
  const send = async (method: string, path: string, body?: unknown, headers = {}) => {
    const response = await fetch(url + path, {
      method,
      headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
      body: body === undefined || typeof body === "string" ? body : JSON.stringify(body),
    });
    return { status: response.status, body: await response.json() };
  };
  /** The body of a request that must succeed. */
  const ok = async (method: string, path: string, body?: unknown) => {
    const answer = await send(method, path, body);
    if (answer.status !== 200)
      throw new Error(`${method} ${path}: ${answer.status} ${JSON.stringify(answer.body)}`);
    return answer.body;
  };
  return { send, ok };
}

/** One project, as a person works with it. */
export function projectClient(url: string, token: string, id: string, apiKey: string) {
  const api = apiClient(url, token);
  const path = `/v1/projects/${id}`;
  const decide = (actionId: string, decision: object) =>
    api.send("POST", `${path}/reviews/${actionId}/decision`, decision);
  return {
    id,
    path,
    url,
    token,
    apiKey,
    api,
    decide,
    approve: (actionId: string, more = {}) =>
      api.ok("POST", `${path}/reviews/${actionId}/decision`, { decision: "approve", ...more }),
    reject: (actionId: string, note?: string) =>
      api.ok("POST", `${path}/reviews/${actionId}/decision`, { decision: "reject", note }),
    reviews: async () => (await api.ok("GET", `${path}/reviews?limit=500`)).items,
    receipt: (actionId: string) => api.ok("GET", `${path}/receipts/${actionId}`),
    status: async (actionId: string) => (await api.send("GET", `${path}/receipts/${actionId}`)).body.status,
    search: async (q = "") =>
      (await api.ok("GET", `${path}/receipts?limit=500&q=${encodeURIComponent(q)}`)).items,
    publish: (agent: string, source: string) => api.ok("PUT", `${path}/pawprints/${agent}`, { source }),
  };
}
export type TestProject = ReturnType<typeof projectClient>;

export async function setUpConsole(url: string) {
  const body = await apiClient(url).ok("POST", "/v1/setup", {
    setup_token: SETUP_TOKEN,
    ...OWNER,
    project: "First",
  });
  return projectClient(url, body.user_token, body.project_id, body.api_key);
}

export async function addProject({ url, token, api }: TestProject) {
  const { id } = await api.ok("POST", "/v1/projects", { name: "Another" });
  const { api_key } = await api.ok("POST", `/v1/projects/${id}/keys`, { name: "Tests" });
  return projectClient(url, token, id, api_key);
}
