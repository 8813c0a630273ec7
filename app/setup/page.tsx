import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { parameter, type SearchParams } from "@/app/_server/render-page.tsx";
import { runningPlatform } from "@/app/_server/visitor.ts";
import { SetUp } from "@/components/onboarding/set-up.tsx";
import { TokenForm } from "@/components/onboarding/token-form.tsx";
import { isSetUp, isSetupToken } from "@/lib/setup/set-up.ts";

export const metadata = { title: "Set up" };

export default async function SetUpPage({
  searchParams,
}: {
  searchParams: SearchParams;
}): Promise<ReactNode> {
  const platform = await runningPlatform();
  if (await isSetUp(platform)) redirect("/");
  const token = await parameter(searchParams, "token");
  return token && isSetupToken(platform, token) ? (
    <SetUp token={token} />
  ) : (
    <TokenForm wrong={Boolean(token)} />
  );
}
