import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { parameter, type SearchParams } from "@/app/_server/render-page.tsx";
import { runningPlatform, visitorScope } from "@/app/_server/visitor.ts";
import { SignInForm } from "@/components/account/sign-in-form.tsx";
import { ownPath } from "@/components/data/paths.ts";
import { isSetUp } from "@/lib/setup/set-up.ts";

export const metadata = { title: "Sign in" };

export default async function SignInPage({
  searchParams,
}: {
  searchParams: SearchParams;
}): Promise<ReactNode> {
  const platform = await runningPlatform();
  if (!(await isSetUp(platform))) redirect("/setup");
  const next = ownPath(await parameter(searchParams, "next"));
  const error = await parameter(searchParams, "error");
  if (!error && (await visitorScope())) redirect(next);
  return <SignInForm next={next} ssoLabel={platform.config.oidc?.label} error={error} />;
}
