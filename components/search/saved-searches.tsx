"use client";
import { Bookmark, Plus, Trash2, Users } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState, type ReactNode } from "react";
import { send } from "@/components/data/api.ts";
import { projectApi } from "@/components/data/paths.ts";
import { Button } from "@/components/ui/button.tsx";
import { FormDialog } from "@/components/ui/dialog.tsx";
import { CheckField, NameField } from "@/components/ui/field.tsx";
import { Menu, MenuCheck, MenuItem, MenuSeparator } from "@/components/ui/menu.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { SavedSearch } from "@/lib/search/saved-searches.ts";
import type { Address } from "./address.ts";

interface SavedSearchesProps {
  projectId: string;
  address: Address;
  saved: SavedSearch[];
  mayShare: boolean;
  onSearch(query: string, zone: string): void;
}

export function SavedSearches({
  projectId,
  address,
  saved,
  mayShare,
  onSearch,
}: SavedSearchesProps): ReactNode {
  const router = useRouter();
  const [dialog, setDialog] = useState<"save" | SavedSearch>();
  const { q, tz } = address;
  const shown = saved.filter((search) => search.q === q);
  const deleted = dialog === "save" ? undefined : dialog;
  const close = (open: boolean): void => void (open || setDialog(undefined));
  return (
    <>
      <Menu
        align="end"
        trigger={
          <Button look="quiet" icon={<Bookmark className={shown.length > 0 ? "fill-current" : undefined} />}>
            <span className="max-sm:sr-only">Saved</span>
          </Button>
        }
      >
        {saved.map((search) => (
          <MenuCheck key={search.id} checked={search.q === q} onSelect={() => onSearch(search.q, search.tz)}>
            <span className="truncate">
              <VisibleText text={search.name} />
            </span>
            {search.shared && <Users role="img" aria-label="shared" className="text-muted" />}
          </MenuCheck>
        ))}
        {saved.length > 0 && <MenuSeparator />}
        <MenuItem onSelect={() => setDialog("save")}>
          <Plus className="text-muted" />
          Save this search…
        </MenuItem>
        {shown
          .filter(({ may_delete }) => may_delete)
          .map((search) => (
            <MenuItem key={search.id} onSelect={() => setDialog(search)}>
              <Trash2 className="text-muted" />
              <span className="truncate">
                Delete <VisibleText text={search.name} />…
              </span>
            </MenuItem>
          ))}
      </Menu>
      <FormDialog
        title="Save this search"
        description={<VisibleText text={q || "All receipts"} />}
        open={dialog === "save"}
        onOpenChange={close}
        submit="Save"
        onSubmit={async (field) => {
          const search = { name: field("name"), shared: field("shared") !== "", q, tz };
          await send("POST", projectApi(projectId, "searches"), search);
          router.refresh();
        }}
      >
        <NameField hint="A search of yours with the same name is replaced." />
        {mayShare && <CheckField name="shared" label="Share it with everyone in this project" />}
      </FormDialog>
      <FormDialog
        title="Delete this saved search?"
        description={<VisibleText text={deleted?.name ?? ""} />}
        open={deleted !== undefined}
        onOpenChange={close}
        submit="Delete"
        look="danger"
        onSubmit={async () => {
          await send("DELETE", projectApi(projectId, "searches", deleted?.id ?? ""));
          router.refresh();
        }}
      />
    </>
  );
}
