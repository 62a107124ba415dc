export type {
  Script,
  ScriptedMessage,
  ScriptedReply,
  ScriptedToolCall,
  ScriptStep,
} from './script.js';
export { type ScriptedModel, scriptedModel } from './scripted-model.js';
export type { Fault, HttpFault, ServerMessage } from './server/send-reply.js';
export { startTestServer, type TestServer, type TestServerOptions } from './server/test-server.js';
export type { RequestBody, WireMessage } from './server/wire-format.js';
