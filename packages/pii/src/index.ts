export { detectPii } from './detect/detect-pii.js';
export type { KnownValues, PiiAction, PiiDetector, PiiOptions } from './filter/options.js';
export { piiFilter } from './filter/pii-filter.js';
export type { PiiSpan, PiiType } from './span.js';
