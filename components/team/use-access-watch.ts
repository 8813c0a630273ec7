import { useRouter } from "next/navigation";
import { useEffect } from "react";
import { get } from "@/components/data/api.ts";
import { onNews } from "@/components/live/news.ts";
import type { AccountView } from "@/lib/access/account.ts";
import type { Role } from "@/lib/access/permissions.ts";
import type { Page } from "@/lib/platform/fields.ts";
import type { ProjectView } from "@/lib/projects/projects.ts";

/** A change of role or projects ends the stream, so each new connection checks that the page still fits. */
export function useAccessWatch(projectId: string, role: Role): void {
  const router = useRouter();
  useEffect(() => {
    const left = new AbortController();
    const check = async (): Promise<void> => {
      const [account, { items }] = await Promise.all([
        get<AccountView>("/v1/account", left.signal),
        get<Page<ProjectView>>("/v1/projects", left.signal),
      ]);
      if (!items.some(({ id }) => id === projectId)) location.assign("/");
      else if (account.role !== role) location.reload();
    };
    const stopListening = onNews((news) => {
      if ("renamed" in news) router.refresh();
      // If it fails, so has the stream, and the next connection checks again.
      if ("connected" in news && news.connected) check().catch(() => {});
    });
    return () => {
      stopListening();
      left.abort();
    };
  }, [projectId, role, router]);
}
