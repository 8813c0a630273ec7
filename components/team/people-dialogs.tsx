"use client";
import { UserPlus } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { send } from "@/components/data/api.ts";
import { Button } from "@/components/ui/button.tsx";
import { Checklist, chosenIn } from "@/components/ui/checklist.tsx";
import { ShownOnce } from "@/components/ui/copy-block.tsx";
import { FormDialog } from "@/components/ui/dialog.tsx";
import { Field } from "@/components/ui/field.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import type { Named } from "@/lib/teams/grants.ts";
import type { IssuedInvitation } from "@/lib/teams/invitations.ts";
import type { MemberView } from "@/lib/teams/people.ts";
import { AccessFields, accessIn } from "./access-fields.tsx";
import { KeysAtStake } from "./keys-at-stake.tsx";

export function Invite({ projects, groups }: { projects: Named[]; groups: Named[] }): ReactNode {
  const router = useRouter();
  return (
    <FormDialog
      trigger={
        <Button look="primary" icon={<UserPlus />}>
          Invite
        </Button>
      }
      title="Invite someone"
      description="They join by a link that works once, for seven days."
      submit="Create invitation"
      onDone={() => router.refresh()}
      onSubmit={async (field) => {
        const { role, projects = "all" } = accessIn(field);
        const input = { email: field("email"), role, projects, groups: chosenIn(field("groups")) };
        return <Invited {...await send<IssuedInvitation>("POST", "/v1/invitations", input)} />;
      }}
    >
      <Field label="Email" name="email" type="email" autoComplete="off" required />
      <AccessFields initial={{ role: "reviewer", projects: "all" }} projects={projects} />
      {groups.length > 0 && <Checklist label="Groups" name="groups" choices={groups} />}
    </FormDialog>
  );
}

function Invited({ email, link, mail }: IssuedInvitation): ReactNode {
  return (
    <>
      {mail === "sent" && <Notice tone="good">The link was mailed to {email}.</Notice>}
      {mail === "failed" && (
        <Notice tone="warn">The mail could not be sent. The console's log has the cause.</Notice>
      )}
      {link ? (
        <ShownOnce label="link" secret={link} />
      ) : (
        <Notice>
          {email} was a member before and gets the same account back, so only they may see the link.{" "}
          {mail !== "sent" && (
            <>
              They can use single sign-on, if it is set up. Or whoever runs the console can make them a link
              with its <code>reset-password</code> command.
            </>
          )}
        </Notice>
      )}
    </>
  );
}

export function EditMember({ member, projects }: { member: MemberView; projects: Named[] }): ReactNode {
  const router = useRouter();
  return (
    <FormDialog
      trigger={<Button>Edit</Button>}
      title="Change access"
      description={`It applies to ${member.email} at once, and to their user tokens.`}
      submit="Save"
      onSubmit={async (field) => {
        await send("PATCH", `/v1/people/${member.id}`, accessIn(field));
        router.refresh();
      }}
    >
      <AccessFields initial={member} projects={projects} />
      <KeysAtStake keys={member.keys} projects={projects}>
        Where they lose a project, or the right to issue its keys, their channels are turned off and these
        keys are revoked.
      </KeysAtStake>
    </FormDialog>
  );
}
