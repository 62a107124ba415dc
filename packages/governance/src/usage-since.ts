import type { Usage } from 'kernel-filters';

export const usageSince = (before: Usage, now: Usage): Usage => ({
  inputTokens: now.inputTokens - before.inputTokens,
  outputTokens: now.outputTokens - before.outputTokens,
});
