"use client";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { send } from "@/components/data/api.ts";
import { FormDialog } from "@/components/ui/dialog.tsx";
import { Field, NewPasswordField } from "@/components/ui/field.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import type { AccountView } from "@/lib/access/account.ts";

export function Password({ account }: { account: AccountView }): ReactNode {
  const router = useRouter();
  if (!account.has_password) return "None. You use single sign-on.";
  return (
    <FormDialog
      trigger={<button className="link rounded">Change password</button>}
      title="Change your password"
      description="Your other browsers will be signed out. Your user tokens go on working."
      submit="Save password"
      onDone={() => router.refresh()}
      onSubmit={async (field) => {
        await send("PUT", "/v1/account/password", {
          current_password: field("current"),
          password: field("password"),
        });
        return (
          <Notice tone="good" role="status">
            Your password has been changed.
          </Notice>
        );
      }}
    >
      {/* Tells a password manager whose password this is. */}
      <input hidden readOnly autoComplete="username" value={account.email} />
      <Field
        label="Current password"
        name="current"
        type="password"
        autoComplete="current-password"
        required
      />
      <NewPasswordField label="New password" />
    </FormDialog>
  );
}
