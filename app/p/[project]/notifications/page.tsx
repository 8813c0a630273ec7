import type { ReactNode } from "react";
import { renderProjectPage, type ProjectProps, type SearchParams } from "@/app/_server/render-page.tsx";
import { projectPath } from "@/components/data/paths.ts";
import { NotificationsPage } from "@/components/notifications/notifications-page.tsx";
import { listChannels } from "@/lib/notifications/channels/channels.ts";
import { deliveriesQuery, listDeliveries } from "@/lib/notifications/deliveries.ts";

export const metadata = { title: "Notifications" };

const PAGE_SIZE = 25;

export default async function Notifications({
  params,
  searchParams,
}: ProjectProps & { searchParams: SearchParams }): Promise<ReactNode> {
  const { project } = await params;
  const query = { ...deliveriesQuery.safeParse(await searchParams).data, limit: PAGE_SIZE };
  return renderProjectPage(project, projectPath(project, "notifications"), async (scope) => {
    const { items, mail_set_up } = await listChannels(scope, {});
    return (
      <NotificationsPage
        projectId={project}
        channels={items}
        mailSetUp={mail_set_up}
        query={query}
        first={await listDeliveries(scope, query)}
      />
    );
  });
}
