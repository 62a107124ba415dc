export { createKernel } from './create-kernel.js';
export {
  AUTO_FUNCTION_INVOCATION_FILTER,
  CHAT_COMPLETION_FILTER,
  CHAT_MODEL,
  FILTER,
  FUNCTION_INVOCATION_FILTER,
  PLUGIN,
  PROMPT_RENDER_FILTER,
} from './tokens.js';
