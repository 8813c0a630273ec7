import { reach } from "@/components/data/api.ts";

/** The only causes of a failed sign-in that the browser is told. */
export const SIGN_IN_PROBLEMS = new Map([
  ["wrong_credentials", "The email or the password is wrong."],
  ["too_many_attempts", "Too many failed attempts. Try again in 15 minutes."],
]);

const FAULT = "The console could not finish this. Try again; its log has the cause.";

/** next-auth's own client leaves the page when a request fails, which would lose a key that is shown once. */
async function postToAuth(step: string, fields: Record<string, string> = {}): Promise<void> {
  const csrf = await reach("/api/auth/csrf");
  if (!csrf.ok) throw new Error(FAULT);
  const { csrfToken } = (await csrf.json()) as { csrfToken: string };
  const body = new URLSearchParams({ ...fields, csrfToken, json: "true" });
  const response = await reach(`/api/auth/${step}`, { method: "POST", body });
  const { url = "" } = (await response.json().catch(() => ({}))) as { url?: string };
  const outcome = new URL(url, location.origin).searchParams;
  if (!response.ok || outcome.has("csrf"))
    throw new Error(SIGN_IN_PROBLEMS.get(outcome.get("error") ?? "") ?? FAULT);
}

export function signIn(email: string, password: string): Promise<void> {
  return postToAuth("callback/credentials", { email, password });
}

export async function signOut(): Promise<void> {
  await postToAuth("signout");
  location.assign("/sign-in");
}
