import { cookies } from "next/headers";
import { connection } from "next/server";
import { cache } from "react";
import { PROJECT_COOKIE, THEME_COOKIE, themeNamed, type Theme } from "@/components/data/preferences.ts";
import type { UserScope } from "@/lib/access/scope.ts";
import { scopeOfCookie, SESSION_COOKIE } from "@/lib/access/user-scopes.ts";
import { platformOfPages, type Platform } from "@/lib/platform/platform.ts";
import { listProjects } from "@/lib/projects/projects.ts";
import { isRefusal } from "@/sdk/src/core/refusal.ts";

/** Waits for a real request, since there is no console while the pages are being built. */
export async function runningPlatform(): Promise<Platform> {
  await connection();
  return platformOfPages();
}

async function cookie(name: string): Promise<string | undefined> {
  return (await cookies()).get(name)?.value;
}

/** Undefined for someone who isn't signed in. A layout and its page share one look-up. */
export const visitorScope = cache(async (): Promise<UserScope | undefined> => {
  try {
    return await scopeOfCookie(await runningPlatform(), await cookie(SESSION_COOKIE));
  } catch (error) {
    if (isRefusal(error) && error.code === "unauthenticated") return undefined;
    throw error;
  }
});

export async function savedTheme(): Promise<Theme> {
  return themeNamed(await cookie(THEME_COOKIE));
}

/** The project that this browser used last, or else the first. */
export async function homeProjectId(scope: UserScope): Promise<string | undefined> {
  const { items } = await listProjects(scope, {});
  const last = await cookie(PROJECT_COOKIE);
  return (items.find(({ id }) => id === last) ?? items[0])?.id;
}
