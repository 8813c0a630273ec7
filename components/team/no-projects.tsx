"use client";
import type { ReactNode } from "react";
import { signOut } from "@/components/account/session.ts";
import { Doorway, DoorwayLink } from "@/components/ui/doorway.tsx";
import { Form } from "@/components/ui/form.tsx";

export function NoProjects({ email }: { email: string }): ReactNode {
  return (
    <Doorway
      title="You are not in any project"
      lead={`Ask an admin to add ${email} to one, then reload this page.`}
    >
      <Form submit="Sign out" look="plain" wide onSubmit={signOut} />
      <DoorwayLink href="/account">Your account</DoorwayLink>
    </Doorway>
  );
}
