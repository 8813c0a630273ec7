"use client";
import type { ReactNode } from "react";
import { send } from "@/components/data/api.ts";
import { Field, NewPasswordField } from "@/components/ui/field.tsx";
import { Form } from "@/components/ui/form.tsx";
import { signIn } from "./session.ts";

interface ChoosePasswordProps {
  /** Where the API takes the link's token and the password. */
  path: string;
  token: string;
  email: string;
  submit: string;
}

/** The form behind an invitation's link or a reset link. It ends signed in. */
export function ChoosePassword({ path, token, email, submit }: ChoosePasswordProps): ReactNode {
  return (
    <Form
      submit={submit}
      wide
      onSubmit={async (field) => {
        await send("POST", path, { token, password: field("password") });
        // The link is spent, so this form has no second try. Without a session, the next page asks for one.
        await signIn(email, field("password")).catch(() => {});
        location.replace("/");
      }}
    >
      <Field label="Email" name="email" autoComplete="username" value={email} readOnly />
      <NewPasswordField autoFocus />
    </Form>
  );
}
