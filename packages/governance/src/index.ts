export {
  type ApprovalConditions,
  type ApprovalOptions,
  type ApprovalRule,
  approvalFilter,
} from './approval/approval-filter.js';
export { type AskOptions, approvalGate, askRules } from './approval/approval-gate.js';
export {
  type ApprovalAnswer,
  type ApprovalRequest,
  approverFilter,
  type Decide,
} from './approval/decide.js';
export type { ApprovalNeed, Gate } from './approval/gate.js';
export type { ApprovalStore } from './approval/store.js';
export { type AuditFilter, type AuditOptions, auditFilter } from './audit/audit-filter.js';
export type { AuditKey } from './audit/chain.js';
export type { AuditContent } from './audit/content.js';
export type { AuditSink } from './audit/log/outbox.js';
export { type AuditLogger, pinoAuditSink } from './audit/pino-sink.js';
export type { AuditApproval, AuditNote, AuditOutcome, AuditRecord } from './audit/record.js';
export type { AuditSource } from './audit/verify/lines.js';
export {
  type AuditVerification,
  type VerifyOptions,
  verifyAuditLog,
} from './audit/verify/verify.js';
export type { Call, CallConditions, CallPredicate, CallRule } from './call-rules.js';
export type { Amount } from './limits/amount.js';
export { type BudgetOptions, budgetFilter } from './limits/budget-filter.js';
export type { Period } from './limits/period.js';
export type { Price } from './limits/prices.js';
export { type RateLimitOptions, rateLimitFilter } from './limits/rate-limit-filter.js';
export type { BudgetStore, RateLimitStore, Reservation, ReserveOutcome } from './limits/store.js';
export type { ModelPredicate } from './policy/model-policy.js';
export { type PolicyOptions, policyFilter } from './policy/policy-filter.js';
export { noteProvenance } from './provenance.js';
