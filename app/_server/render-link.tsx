import type { ReactNode } from "react";
import { Doorway, DoorwayLink } from "@/components/ui/doorway.tsx";
import type { PublicScope } from "@/lib/access/scope.ts";
import { publicScope } from "@/lib/access/user-scopes.ts";
import { isRefusal } from "@/sdk/src/core/refusal.ts";
import { parameter, type SearchParams } from "./render-page.tsx";
import { runningPlatform } from "./visitor.ts";

/** Renders the page of a link with a token, or says why the link is dead and where to go instead. */
export async function renderLink(
  searchParams: SearchParams,
  instead: { href: string; label: string },
  render: (scope: PublicScope, token: string) => Promise<ReactNode>,
): Promise<ReactNode> {
  const scope = publicScope(await runningPlatform(), "");
  return render(scope, (await parameter(searchParams, "token")) ?? "").catch((error: unknown) => {
    if (!isRefusal(error) || error.code !== "link_not_valid") throw error;
    return (
      <Doorway title="This link doesn't work" lead={error.message}>
        <DoorwayLink href={instead.href}>{instead.label}</DoorwayLink>
      </Doorway>
    );
  });
}
