import { notFound, redirect } from "next/navigation";
import type { ReactNode } from "react";
import { signInPath } from "@/components/data/paths.ts";
import { Failed, Forbidden } from "@/components/frame/dead-ends.tsx";
import type { ProjectScope, UserScope } from "@/lib/access/scope.ts";
import { enterProject } from "@/lib/access/user-scopes.ts";
import { isRefusal } from "@/sdk/src/core/refusal.ts";
import { visitorScope } from "./visitor.ts";

type Render<Scope> = (scope: Scope) => ReactNode | Promise<ReactNode>;

export type SearchParams = Promise<Record<string, string | string[] | undefined>>;

/** A parameter's value, or its first if it is repeated. */
export async function parameter(searchParams: SearchParams, name: string): Promise<string | undefined> {
  return [(await searchParams)[name]].flat()[0];
}

export async function parameters<Name extends string>(
  searchParams: SearchParams,
  ...names: Name[]
): Promise<Record<Name, string | undefined>> {
  const pairs = await Promise.all(names.map(async (name) => [name, await parameter(searchParams, name)]));
  return Object.fromEntries(pairs) as Record<Name, string | undefined>;
}

/** Renders for whoever is signed in, and turns refusals into pages. `here` is where sign-in leads back to. */
export async function renderPage(here: string, render: Render<UserScope>): Promise<ReactNode> {
  const scope = (await visitorScope()) ?? redirect(signInPath(here));
  try {
    return await render(scope);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    if (error.code === "not_found" || error.code === "unknown_action") notFound();
    if (error.code === "forbidden") return <Forbidden message={error.message} />;
    // Thrown on, its words would be kept from the browser.
    return <Failed message={error.message} />;
  }
}

export function renderProjectPage(
  projectId: string,
  here: string,
  render: Render<ProjectScope>,
): Promise<ReactNode> {
  return renderPage(here, async (scope) => render(await enterProject(scope, projectId)));
}

export interface ProjectProps<More = object> {
  params: Promise<{ project: string } & More>;
}
