"use client";
import { Plus, TriangleAlert } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { send } from "@/components/data/api.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { Badge } from "@/components/ui/badge.tsx";
import { Button } from "@/components/ui/button.tsx";
import { Checklist, chosenIn } from "@/components/ui/checklist.tsx";
import { FormDialog } from "@/components/ui/dialog.tsx";
import { EmptyCard } from "@/components/ui/empty-state.tsx";
import { NameField } from "@/components/ui/field.tsx";
import { Item, ItemList } from "@/components/ui/item-list.tsx";
import { Section } from "@/components/ui/page.tsx";
import { RevokeDialog } from "@/components/ui/revoke-dialog.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import { can, canManage } from "@/lib/access/permissions.ts";
import type { GroupView } from "@/lib/teams/groups.ts";
import type { MemberView } from "@/lib/teams/people.ts";
import { ROLE_WORDS } from "./roles.ts";

export function Groups({ groups, people }: { groups: GroupView[]; people: MemberView[] }): ReactNode {
  return (
    <Section
      title="Reviewer groups"
      hint="A Pawprint sends a request to a group by its name."
      actions={<GroupDialog people={people} />}
    >
      {groups.length === 0 ? (
        <EmptyCard>
          No groups yet. Create one named finance, and a rule with <code>reviewers: finance</code> will wait
          for its members. Until then, such requests go to the admins.
        </EmptyCard>
      ) : (
        <ItemList>
          {groups.map((group) => (
            <GroupItem key={group.id} group={group} people={people} />
          ))}
        </ItemList>
      )}
    </Section>
  );
}

function GroupItem({ group, people }: { group: GroupView; people: MemberView[] }): ReactNode {
  const members = people.filter(({ id }) => group.members.includes(id));
  return (
    <Item
      title={
        <>
          <VisibleText text={group.name} />
          {!members.some(({ role }) => can(role, "reviews:decide")) && (
            <Badge tone="warn" icon={TriangleAlert}>
              No reviewers: goes to the admins
            </Badge>
          )}
        </>
      }
      actions={
        <>
          <GroupDialog group={group} people={people} />
          <RevokeDialog verb="Delete" noun="group" path={`/v1/groups/${group.id}`}>
            Requests for “<VisibleText text={group.name} />” will go to the admins.
          </RevokeDialog>
        </>
      }
    >
      {members.map(({ email }) => email).join(", ") || "No members"}
    </Item>
  );
}

/** Edits `group`, or makes a new one. */
function GroupDialog({ group, people }: { group?: GroupView; people: MemberView[] }): ReactNode {
  const router = useRouter();
  const { role: own } = useWorkspace();
  const before = group?.members ?? [];
  const save = (name: string, members: string[]): Promise<unknown> =>
    group
      ? send("PATCH", `/v1/groups/${group.id}`, {
          name,
          add: members.filter((id) => !before.includes(id)),
          remove: before.filter((id) => !members.includes(id)),
        })
      : send("POST", "/v1/groups", { name, members });
  return (
    <FormDialog
      trigger={
        group ? (
          <Button>Edit</Button>
        ) : (
          <Button look="primary" icon={<Plus />}>
            New group
          </Button>
        )
      }
      title={group ? "Edit group" : "New group"}
      description={
        group
          ? "If you rename it, requests for the old name will go to the admins."
          : "Use the name that your Pawprints use."
      }
      submit={group ? "Save" : "Create group"}
      onSubmit={async (field) => {
        await save(field("name"), chosenIn(field("members")));
        router.refresh();
      }}
    >
      <NameField
        defaultValue={group?.name}
        placeholder="finance"
        hint="Letter case and separators don't count."
      />
      <Checklist
        label="Members"
        name="members"
        hint="Viewers and developers can't approve, even in a group. Only an owner can add an admin or an owner."
        defaultChosen={before}
        choices={people.map(({ id, email, role }) => ({
          id,
          name: email,
          note: ROLE_WORDS[role].name,
          disabled: !canManage(own, role),
        }))}
      />
    </FormDialog>
  );
}
