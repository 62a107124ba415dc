export type {
  Script,
  ScriptedMessage,
  ScriptedReply,
  ScriptedToolCall,
  ScriptStep,
} from './script.js';
export { type ScriptedModel, scriptedModel } from './scripted-model.js';
