export { Pawly } from "./runtime/pawly.ts";
export type {
  AchieveOptions,
  DecideOptions,
  ExecuteOptions,
  PawlyOptions,
  PawprintSource,
} from "./runtime/pawly.ts";
export { BlockedError, type WrapOptions } from "./runtime/wrap.ts";
export { ReplayRegistry } from "./runtime/replay-registry.ts";
export type { Session, SessionOptions } from "./runtime/session/session.ts";
export type { RollbackEntry } from "./runtime/session/visit.ts";

export { AuditService, type CloudAuditOptions } from "./runtime/audit/audit-service.ts";
export type { AuditSink } from "./runtime/audit/sink.ts";
export type { CloudOptions } from "./runtime/cloud/options.ts";
export { PolicyService, type CloudPolicyOptions, type LocalPolicyOptions } from "./runtime/policy-service.ts";
export type { LocalReviewer, ReviewAnswer, ReviewRequest, ReviewTools } from "./runtime/review/reviewer.ts";
export {
  ReviewService,
  type ReviewCallback,
  type TerminalReviewOptions,
} from "./runtime/review/review-service.ts";
export type { WebhookReviewOptions } from "./runtime/review/webhook.ts";

export { OutcomeUnknown } from "./core/gate/outcome-unknown.ts";
export type { ClaudeSkill, ClaudeSkillOptions } from "./runtime/skills/claude-skills.ts";
export type { ExecutorInput, FrameworkTool, OpenAIToolOptions } from "./runtime/skills/framework-tools.ts";
export type { HttpWorkerOptions } from "./runtime/skills/http-worker.ts";
export type {
  NamedSkill,
  SkillDefinition,
  SkillFunction,
  SkillLike,
  Skills,
} from "./runtime/skills/skill.ts";
export { SkillRegistry } from "./runtime/skills/skill-registry.ts";
export { SkillService, type CloudSkillOptions } from "./runtime/skills/skill-service.ts";

export {
  DecisionEngine,
  type CandidateAction,
  type ChoiceResult,
  type RunActionsOptions,
} from "./runtime/entry-points/decision-engine.ts";
export { achieve, decide, run, runActions, type RunOptions } from "./runtime/entry-points/helpers.ts";
export { wrapExecutor, type ExecutorCall } from "./runtime/entry-points/wrap-executor.ts";

export { classify, type Classification, type ClassifyOptions } from "./core/classify/classify.ts";
export type { RiskPath, Workspace } from "./core/classify/places.ts";
export type { RiskCommand } from "./core/classify/report.ts";
export type { RiskLevel } from "./core/classify/verbs.ts";
export { PawprintError } from "./core/pawprint/errors.ts";
export { lintPawprint, type LintWarning } from "./core/pawprint/lint.ts";
export { parsePawprint } from "./core/pawprint/parse.ts";
export type { Pawprint } from "./core/pawprint/pawprint.ts";
export { HeuristicPolicy } from "./core/routing/heuristic.ts";
export type { Candidate, Route, Router, Routing } from "./core/routing/router.ts";

export type { ActionEvent } from "./core/action/event.ts";
export type { Alert } from "./core/call.ts";
export type { CallOptions, WaitOptions } from "./core/gate/request.ts";
export type { ActionReceipt, ActionResult, Status } from "./core/gate/result.ts";
export type { SkillRun } from "./core/gate/services.ts";
export type { WorkOptions } from "./core/gate/work.ts";
export type { Json, JsonObject } from "./core/json.ts";
export type { SkillCard } from "./core/policy/catalog.ts";
export type { Decision, Reason } from "./core/policy/decision.ts";
export type { Problem } from "./core/refusal.ts";
