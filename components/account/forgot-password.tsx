"use client";
import { useState, type ReactNode } from "react";
import { send } from "@/components/data/api.ts";
import { Field } from "@/components/ui/field.tsx";
import { Form } from "@/components/ui/form.tsx";
import { Notice } from "@/components/ui/notice.tsx";

export function ForgotPassword(): ReactNode {
  const [askedFor, setAskedFor] = useState<string>();
  if (askedFor) {
    return (
      <Notice tone="good" role="status">
        If {askedFor} is a member with a password, the link is on its way.
      </Notice>
    );
  }
  return (
    <Form
      submit="Send the link"
      wide
      onSubmit={async (field) => {
        await send("POST", "/v1/forgot-password", { email: field("email") });
        setAskedFor(field("email"));
      }}
    >
      <Field label="Email" name="email" type="email" autoComplete="username" required autoFocus />
    </Form>
  );
}
