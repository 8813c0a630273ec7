import { reach } from "@/components/data/api.ts";

/** The only causes of a failed sign-in that the browser is told. */
export const SIGN_IN_PROBLEMS = new Map([
  ["wrong_credentials", "The email or the password is wrong."],
  ["too_many_attempts", "Too many failed attempts. Try again in 15 minutes."],
  [
    "sso_not_invited",
    "Your provider knows you, but you are not a member here. Ask an admin to invite the email that you use there.",
  ],
  [
    "sso_unverified",
    "Your provider has not verified your email, or didn't say so. Verify it there, then try again.",
  ],
  [
    "sso_other_identity",
    "Your email belongs to a member who signs in with another account at this provider. Use that account, or ask an admin to remove you and invite you again.",
  ],
  // The rest are next-auth's own.
  ["OAuthSignin", "The console can't reach the single sign-on provider. Its log has the cause."],
  [
    "OAuthCallback",
    "The provider's answer was not accepted, or came too late. Try again; the console's log has the cause.",
  ],
  ["Callback", "Single sign-on was cancelled, or the provider refused it."],
]);

/** The last step of the redirect URI that is registered with the provider. */
export const SSO_PROVIDER = "oidc";

const FAULT = "The console could not finish this. Try again; its log has the cause.";

export function signInProblem(code: string | null): string {
  return SIGN_IN_PROBLEMS.get(code ?? "") ?? FAULT;
}

/** next-auth's own client leaves the page when a request fails, which would lose a key that is shown once. */
async function postToAuth(step: string, fields: Record<string, string> = {}): Promise<string> {
  const csrf = await reach("/api/auth/csrf");
  if (!csrf.ok) throw new Error(FAULT);
  const { csrfToken } = (await csrf.json()) as { csrfToken: string };
  const body = new URLSearchParams({ ...fields, csrfToken, json: "true" });
  const response = await reach(`/api/auth/${step}`, { method: "POST", body });
  const { url = "" } = (await response.json().catch(() => ({}))) as { url?: string };
  const outcome = new URL(url, location.origin).searchParams;
  if (!response.ok || outcome.has("csrf")) throw new Error(signInProblem(outcome.get("error")));
  return url;
}

export async function signIn(email: string, password: string): Promise<void> {
  await postToAuth("callback/credentials", { email, password });
}

/** Leaves for the provider, which leads back to `next`. */
export async function startSso(next: string): Promise<void> {
  location.assign(await postToAuth(`signin/${SSO_PROVIDER}`, { callbackUrl: next }));
}

export async function signOut(): Promise<void> {
  await postToAuth("signout");
  location.assign("/sign-in");
}
