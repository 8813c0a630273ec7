import type { ComponentProps, ReactNode } from "react";
import { Link } from "@/components/ui/link.tsx";
import { MenuItem } from "@/components/ui/menu.tsx";
import { useWorkspace } from "./workspace.ts";

/** A link's own progress would go with the menu, which closes at once. */
export function MenuLink(link: ComponentProps<typeof Link> & { href: string }): ReactNode {
  const { goTo } = useWorkspace();
  return (
    <MenuItem asChild>
      <Link
        {...link}
        onNavigate={(event) => {
          event.preventDefault();
          goTo(link.href);
        }}
      />
    </MenuItem>
  );
}
