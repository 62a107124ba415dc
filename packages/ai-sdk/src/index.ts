export { type AISDKModelOptions, aiSdkModel } from './model/ai-sdk-model.js';
export type { Download } from './model/fit-prompt.js';
export {
  type ChatCallOptions,
  type ChatHandler,
  type ChatHandlerOptions,
  type ChatStore,
  chatHandler,
} from './chat/chat-handler.js';
export type { AISDK, GuardedAgent, GuardedAISDK } from './wrap/sdk-types.js';
export { ToolNotice } from './wrap/tool-notice.js';
export { type WrapAISDKOptions, wrapAISDK } from './wrap/wrap-ai-sdk.js';
