export { Pawly } from "./runtime/pawly.ts";
export type {
  AchieveOptions,
  DecideOptions,
  ExecuteOptions,
  PawlyOptions,
  PawprintSource,
} from "./runtime/pawly.ts";
export { BlockedError, type WrapOptions } from "./runtime/wrap.ts";

export { AuditService, type CloudAuditOptions } from "./runtime/audit/audit-service.ts";
export type { AuditSink } from "./runtime/audit/sink.ts";
export type { CloudOptions } from "./runtime/cloud/options.ts";
export { PolicyService, type CloudPolicyOptions, type LocalPolicyOptions } from "./runtime/policy-service.ts";
export type { LocalReviewer, ReviewAnswer, ReviewRequest, ReviewTools } from "./runtime/review/reviewer.ts";
export { SkillService, type SkillDefinition, type SkillFunction } from "./runtime/skills/skill-service.ts";

export { PawprintError } from "./core/pawprint/errors.ts";
export { parsePawprint } from "./core/pawprint/parse.ts";
export type { Pawprint } from "./core/pawprint/pawprint.ts";
export { HeuristicPolicy } from "./core/routing/heuristic.ts";
export type { Candidate, Route, Router, Routing } from "./core/routing/router.ts";

export type { ActionEvent } from "./core/action/event.ts";
export type { Alert } from "./core/call.ts";
export type { CallOptions, WaitOptions } from "./core/gate/request.ts";
export type { ActionReceipt, ActionResult, Status } from "./core/gate/result.ts";
export type { SkillRun } from "./core/gate/services.ts";
export type { Json, JsonObject } from "./core/json.ts";
export type { Decision, Reason } from "./core/policy/decision.ts";
export type { Problem } from "./core/refusal.ts";
