import { z } from "zod";
import { endpoint, type Endpoint } from "@/lib/http/endpoint.ts";
import { pageOf } from "@/lib/platform/fields.ts";
import { activityQuery, activitySchema, listActivity } from "@/lib/teams/activity.ts";
import {
  changeGroup,
  changeGroupInput,
  createGroup,
  createGroupInput,
  deleteGroup,
  groupSchema,
  listGroups,
} from "@/lib/teams/groups.ts";
import {
  invitationSchema,
  invite,
  inviteInput,
  issuedInvitationSchema,
  listInvitations,
  revokeInvitation,
} from "@/lib/teams/invitations.ts";
import {
  acceptInvitation,
  joinedSchema,
  joinInput,
  offerSchema,
  previewInvitation,
  tokenInput,
} from "@/lib/teams/join.ts";
import {
  changeMember,
  changeMemberInput,
  listPeople,
  memberSchema,
  removeMember,
} from "@/lib/teams/people.ts";

export const teamEndpoints: Endpoint[] = [
  endpoint({
    method: "GET",
    path: "/v1/people",
    summary: "List the members.",
    response: pageOf(memberSchema),
    run: listPeople,
  }),
  endpoint({
    method: "PATCH",
    path: "/v1/people/{user_id}",
    summary:
      "Change a member's role or projects. Only an owner can change an admin or an owner, or make one.",
    input: changeMemberInput,
    response: memberSchema,
    errors: ["last_owner"],
    run: changeMember,
  }),
  endpoint({
    method: "DELETE",
    path: "/v1/people/{user_id}",
    summary: "Remove a member, and end their password, sessions, tokens and invitations.",
    response: z.object({}),
    errors: ["last_owner"],
    run: removeMember,
  }),
  endpoint({
    method: "GET",
    path: "/v1/invitations",
    summary: "List the invitations that nobody has accepted or revoked.",
    response: pageOf(invitationSchema),
    run: listInvitations,
  }),
  endpoint({
    method: "POST",
    path: "/v1/invitations",
    summary: "Invite someone. It replaces an earlier invitation for the same email.",
    input: inviteInput,
    response: issuedInvitationSchema,
    errors: ["already_member"],
    run: invite,
  }),
  endpoint({
    method: "DELETE",
    path: "/v1/invitations/{invitation_id}",
    summary: "Revoke an invitation.",
    response: z.object({}),
    run: revokeInvitation,
  }),
  endpoint({
    method: "POST",
    path: "/v1/join/preview",
    summary: "Say what an invitation offers. It changes nothing.",
    input: tokenInput,
    response: offerSchema,
    errors: ["link_not_valid"],
    run: previewInvitation,
  }),
  endpoint({
    method: "POST",
    path: "/v1/join",
    summary: "Accept an invitation, and choose a password.",
    input: joinInput,
    response: joinedSchema,
    errors: ["link_not_valid"],
    run: acceptInvitation,
  }),
  endpoint({
    method: "GET",
    path: "/v1/groups",
    summary: "List the reviewer groups.",
    response: pageOf(groupSchema),
    run: listGroups,
  }),
  endpoint({
    method: "POST",
    path: "/v1/groups",
    summary: "Create a reviewer group.",
    input: createGroupInput,
    response: groupSchema,
    errors: ["group_exists"],
    run: createGroup,
  }),
  endpoint({
    method: "PATCH",
    path: "/v1/groups/{group_id}",
    summary: "Rename a group, or add and remove members by their ids.",
    input: changeGroupInput,
    response: groupSchema,
    errors: ["group_exists"],
    run: changeGroup,
  }),
  endpoint({
    method: "DELETE",
    path: "/v1/groups/{group_id}",
    summary: "Delete a group. Requests that name it go to the admins.",
    response: z.object({}),
    run: deleteGroup,
  }),
  endpoint({
    method: "GET",
    path: "/v1/activity",
    summary: "List the administrative events of the organisation and its projects, newest first.",
    input: activityQuery,
    response: pageOf(activitySchema),
    run: listActivity,
  }),
];
