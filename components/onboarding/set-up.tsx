"use client";
import { ArrowRight } from "lucide-react";
import { useState, type ReactNode } from "react";
import { signIn } from "@/components/account/session.ts";
import { send } from "@/components/data/api.ts";
import { projectPath } from "@/components/data/paths.ts";
import { ButtonLink } from "@/components/ui/button-link.tsx";
import { Doorway } from "@/components/ui/doorway.tsx";
import { Field, NameField, NewPasswordField } from "@/components/ui/field.tsx";
import { Form, type FieldReader } from "@/components/ui/form.tsx";
import type { SetUpResult } from "@/lib/setup/set-up.ts";
import { ConnectSteps } from "./connect-steps.tsx";
import { DemoButton } from "./demo-button.tsx";

export function SetUp({ token }: { token: string }): ReactNode {
  const [result, setResult] = useState<SetUpResult>();
  const setUp = async (field: FieldReader): Promise<void> => {
    const owner = { email: field("email"), password: field("password") };
    const input = { ...owner, setup_token: token, project: field("project"), issue_user_token: false };
    const made = await send<SetUpResult>("POST", "/v1/setup", input);
    // The key must be shown whatever happens here. Without a session, the next page asks for one.
    await signIn(owner.email, owner.password).catch(() => {});
    setResult(made);
  };
  if (result) return <Ready {...result} />;
  return (
    <Doorway title="Set up Pawly" lead="Make the owner's account and a first project.">
      <Form submit="Create account" wide onSubmit={setUp}>
        <Field label="Email" name="email" type="email" autoComplete="username" required autoFocus />
        <NewPasswordField />
        <NameField label="Project name" name="project" defaultValue="My project" />
      </Form>
    </Doorway>
  );
}

function Ready({ project_id, api_key }: SetUpResult): ReactNode {
  return (
    <Doorway
      wide
      title="Connect your first agent"
      lead="Pawly is set up. Your first approval is a minute away."
    >
      <ConnectSteps apiKey={api_key} />
      <div className="sticky bottom-0 -mb-4 flex flex-wrap items-center justify-end gap-2 border-t bg-surface py-4 max-sm:*:grow sm:-mb-6">
        <p className="mr-auto text-muted max-md:hidden">No terminal at hand? Try the example.</p>
        <DemoButton />
        <ButtonLink href={projectPath(project_id, "reviews")} look="primary">
          Open the queue
          <ArrowRight />
        </ButtonLink>
      </div>
    </Doorway>
  );
}
