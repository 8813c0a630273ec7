"use client";
import type { ReactNode } from "react";
import { Doorway } from "@/components/ui/doorway.tsx";
import { Field } from "@/components/ui/field.tsx";
import { Form } from "@/components/ui/form.tsx";
import { signIn } from "./session.ts";

export function SignInForm({ next }: { next: string }): ReactNode {
  return (
    <Doorway title="Sign in to Pawly" lead="Review what your agents ask to do.">
      <Form
        submit="Sign in"
        wide
        onSubmit={async (field) => {
          await signIn(field("email"), field("password"));
          location.replace(next);
        }}
      >
        <Field label="Email" name="email" type="email" autoComplete="username" required autoFocus />
        <Field label="Password" name="password" type="password" autoComplete="current-password" required />
      </Form>
    </Doorway>
  );
}
