"use client";
import { Keyboard } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button.tsx";
import { Dialog } from "@/components/ui/dialog.tsx";
import { useShortcuts } from "@/components/ui/use-shortcuts.ts";

const KEYS = {
  "Next request": ["J", "↓"],
  "Previous request": ["K", "↑"],
  Approve: ["A"],
  Reject: ["R"],
  "Edit, then approve": ["E"],
  "Approve, and allow the like": ["G"],
  "Write a note for the agent": ["N"],
  "Comment for other reviewers": ["C"],
  "Select this request": ["X"],
  "Select all that are loaded": ["Shift X"],
  "Approve the selected": ["Shift A"],
  "Reject the selected": ["Shift R"],
  "Leave a box, or select none": ["Esc"],
};

export function ShortcutsDialog(): ReactNode {
  const [open, setOpen] = useState(false);
  useShortcuts({ "?": () => setOpen(true) });
  return (
    <Dialog
      open={open}
      onOpenChange={setOpen}
      trigger={
        <Button
          look="quiet"
          aria-label="Keyboard shortcuts"
          title="Keyboard shortcuts (?)"
          aria-keyshortcuts="?"
          icon={<Keyboard />}
          className="max-md:hidden"
        />
      }
      title="Keyboard shortcuts"
      description="They rest while you type in a box."
    >
      <dl className="space-y-1.5">
        {Object.entries(KEYS).map(([meaning, keys]) => (
          <div key={meaning} className="flex justify-between gap-3">
            <dt>{meaning}</dt>
            <dd className="flex gap-1">
              {keys.map((key) => (
                <kbd
                  key={key}
                  className="min-w-5 rounded border border-edge px-1 text-center font-sans text-xs leading-4.5"
                >
                  {key}
                </kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
      <Radix.Close asChild>
        <Button className="mt-4 w-full">Close</Button>
      </Radix.Close>
    </Dialog>
  );
}
