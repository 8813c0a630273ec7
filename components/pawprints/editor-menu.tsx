import { Download, Ellipsis, History, LayoutTemplate, Trash2, Upload } from "lucide-react";
import { useRef, useState, type ReactNode } from "react";
import { pawprintPath } from "@/components/data/paths.ts";
import { MenuLink } from "@/components/frame/menu-link.tsx";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { Button } from "@/components/ui/button.tsx";
import { FormDialog } from "@/components/ui/dialog.tsx";
import { Menu, MenuItem, MenuSeparator } from "@/components/ui/menu.tsx";
import { Toast } from "@/components/ui/toast.tsx";
import { useTask } from "@/components/ui/use-task.ts";
import type { PawprintView } from "@/lib/pawprints/agents.ts";
import { TEMPLATES } from "@/sdk/src/core/templates/index.ts";
import type { Draft } from "./draft/draft.ts";
import { download, PAWPRINT_FILES, readPawprintFile } from "./files.ts";

interface EditorMenuProps {
  view: PawprintView;
  draft: Draft;
  hasDraft: boolean;
  readOnly: boolean;
}

export function EditorMenu({ view, draft, hasDraft, readOnly }: EditorMenuProps): ReactNode {
  const { project } = useWorkspace();
  const { run, error } = useTask();
  const picker = useRef<HTMLInputElement>(null);
  const [asking, setAsking] = useState<{ title: string; submit: string; work: () => unknown }>();
  /** Undo brings a text back only until the tab closes, so a draft is not replaced unasked. */
  const replace = (by: string, text: string): void => {
    const work = (): void => draft.change(text);
    if (hasDraft) setAsking({ title: `Replace your draft with ${by}?`, submit: "Replace", work });
    else work();
  };
  return (
    <>
      <Menu align="end" trigger={<Button aria-label="More" icon={<Ellipsis />} />}>
        <MenuLink href={pawprintPath(project.id, view.agent, "history")}>
          <History /> History
        </MenuLink>
        <MenuItem onSelect={() => download(view.agent, draft.text)}>
          <Download /> Download
        </MenuItem>
        {!readOnly && (
          <>
            <MenuItem onSelect={() => picker.current?.click()}>
              <Upload /> Import a file
            </MenuItem>
            <MenuSeparator />
            {TEMPLATES.map(({ name, source }) => (
              <MenuItem key={name} onSelect={() => replace(`the ${name} template`, source(view.agent))}>
                <LayoutTemplate /> Use the {name} template
              </MenuItem>
            ))}
          </>
        )}
        {hasDraft && !readOnly && (
          <>
            <MenuSeparator />
            <MenuItem
              onSelect={() =>
                setAsking({
                  title: "Discard your draft?",
                  submit: "Discard",
                  work: () => draft.discard(view),
                })
              }
            >
              <Trash2 /> Discard the draft
            </MenuItem>
          </>
        )}
      </Menu>
      <input
        ref={picker}
        type="file"
        accept={PAWPRINT_FILES}
        hidden
        onChange={({ target }) => {
          const [file] = target.files ?? [];
          target.value = "";
          if (file) run(async () => replace(file.name, await readPawprintFile(file)));
        }}
      />
      {error && <Toast tone="bad">{error}</Toast>}
      {asking && (
        <FormDialog
          open
          onOpenChange={(open) => open || setAsking(undefined)}
          title={asking.title}
          description="What is published stays as it is. Undo in the editor brings the text back while this tab is open."
          submit={asking.submit}
          look="danger"
          onSubmit={async () => void (await asking.work())}
        />
      )}
    </>
  );
}
