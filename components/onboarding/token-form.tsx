import type { ReactNode } from "react";
import { Button } from "@/components/ui/button.tsx";
import { Doorway } from "@/components/ui/doorway.tsx";
import { Field } from "@/components/ui/field.tsx";
import { ErrorNotice } from "@/components/ui/notice.tsx";

/** Leads to the same address as the printed link, so the token is checked before anything else is asked. */
export function TokenForm({ wrong }: { wrong: boolean }): ReactNode {
  return (
    <Doorway title="Set up Pawly" lead="The set-up token shows that this console is yours.">
      <form action="/setup" className="grid gap-4">
        <ErrorNotice
          message={wrong ? "That set-up token is wrong. Check that you copied all of it." : undefined}
        />
        <Field
          label="Set-up token"
          hint="It ends the link that the console printed when it started."
          name="token"
          autoComplete="off"
          spellCheck={false}
          required
          autoFocus
        />
        <Button type="submit" look="primary">
          Continue
        </Button>
      </form>
    </Doorway>
  );
}
