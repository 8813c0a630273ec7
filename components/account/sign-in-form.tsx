"use client";
import type { ReactNode } from "react";
import { Doorway, DoorwayLink } from "@/components/ui/doorway.tsx";
import { Field } from "@/components/ui/field.tsx";
import { Form } from "@/components/ui/form.tsx";
import { ErrorNotice } from "@/components/ui/notice.tsx";
import { signIn, signInProblem } from "./session.ts";
import { SsoButton } from "./sso-button.tsx";

interface SignInFormProps {
  next: string;
  ssoLabel: string | undefined;
  /** Why single sign-on led back here. */
  error: string | undefined;
}

export function SignInForm({ next, ssoLabel, error }: SignInFormProps): ReactNode {
  return (
    <Doorway title="Sign in to Pawly" lead="Review what your agents ask to do.">
      <ErrorNotice message={error && signInProblem(error)} />
      <SsoButton label={ssoLabel} next={next} />
      <Form
        submit="Sign in"
        wide
        onSubmit={async (field) => {
          await signIn(field("email"), field("password"));
          location.replace(next);
        }}
      >
        <Field
          label="Email"
          name="email"
          type="email"
          autoComplete="username"
          required
          autoFocus={!ssoLabel}
        />
        <Field label="Password" name="password" type="password" autoComplete="current-password" required />
      </Form>
      <DoorwayLink href="/forgot-password">Forgot your password?</DoorwayLink>
    </Doorway>
  );
}
