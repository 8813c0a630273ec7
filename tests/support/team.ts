import { encode } from "next-auth/jwt";
import { signIn } from "@/lib/access/sessions.ts";
import { cookieSecret, publicScope, SESSION_COOKIE } from "@/lib/access/user-scopes.ts";
import { newId } from "@/lib/platform/ids.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import { apiClient, type TestProject } from "./api.ts";
import { addMember } from "./console.ts";

export const PASSWORD = "a password for tests";

export const newEmail = () => `${newId("person")}@example.com`;
export const tokenIn = (text: string) => /\?token=(\S+)/.exec(text)![1];
export const codeOf = ({ status, body }) => body.error?.code ?? status;

export function invite({ api }: Pick<TestProject, "api">, fields = {}) {
  return api.send("POST", "/v1/invitations", {
    email: newEmail(),
    role: "reviewer",
    projects: "all",
    ...fields,
  });
}

export function accept(url: string, link: string, password = PASSWORD) {
  return apiClient(url).send("POST", "/v1/join", { token: tokenIn(link), password, issue_user_token: true });
}

/** A member who came in by an invitation's link, and so has a password. */
export async function joinedMember(inviter: TestProject, fields = {}) {
  const { user_token } = (await accept(inviter.url, (await invite(inviter, fields)).body.link)).body;
  const api = apiClient(inviter.url, user_token);
  return { ...(await api.ok("GET", "/v1/account")), api, token: user_token };
}

/** A member with only a token, which is quicker to make. */
export async function member({ platform, project }, role) {
  const { api, token } = await addMember(platform, project, role);
  const account = await api.ok("GET", "/v1/account");
  return { ...account, api, token, path: `/v1/people/${account.id}` };
}

/** Resolves to the session, or to the code of the refusal. */
export function trySignIn(platform: Platform, email: string, password = PASSWORD) {
  return signIn(publicScope(platform, "192.0.2.1"), { email, password, userAgent: "Tests" }).catch(
    (error) => error.code,
  );
}

/** Requests as the browser that holds this session sends them. */
export async function browserOf(platform: Platform, { sessionId }) {
  const cookie = `${SESSION_COOKIE}=${await encode({ token: { sub: sessionId }, secret: cookieSecret(platform) })}`;
  const send = (method, path, body?, headers = {}) =>
    apiClient(platform.localUrl).send(method, path, body, { cookie, ...headers });
  return { sessionId, cookie, send, status: async () => (await send("GET", "/v1/account")).status };
}

/** The change stream, once it has named a project. */
export async function openStream(url: string, token: string) {
  const { body } = await fetch(`${url}/v1/changes`, { headers: { authorization: `Bearer ${token}` } });
  const stream = { text: "", end: Promise.resolve() };
  await new Promise<void>((resolve) => {
    const write = (chunk) => void ((stream.text += chunk).includes("project_id") && resolve());
    stream.end = body!.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write }));
  });
  return stream;
}

export async function newestActivity({ api }: Pick<TestProject, "api">, limit = 1) {
  return (await api.ok("GET", `/v1/activity?limit=${limit}`)).items;
}
