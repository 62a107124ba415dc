import { devNull } from 'node:os';
import type { Dialect } from '../events.js';
import type { Match } from '../matching/hook-index.js';
import type { PlannedCall } from '../matching/tool-plan.js';
import type { ProcessInput } from './process.js';
import type { EncodedResult } from './tool-result.js';

/** What happened. Each event reads the fields that it has. */
export interface Facts {
  readonly prompt?: string;
  readonly call?: PlannedCall;
  readonly callId?: string;
  readonly result?: EncodedResult;
  readonly durationMs?: number;
  readonly error?: unknown;
  readonly errorContext?: 'model_call' | 'tool_execution' | 'system';
  /** The model's answer, on Stop and SubagentStop. */
  readonly answer?: string;
  /** A Stop hook has already sent the model back in this turn. */
  readonly isContinuing?: boolean;
}

type Fields = Record<string, unknown>;

function describeError(error: unknown): { message: string; name: string } {
  const { message = String(error), name = 'Error' } = Object(error) as Partial<Error>;
  return { message, name };
}

function claudeFields(match: Match, facts: Facts): Fields {
  const { name, handler } = match;
  const tool = {
    tool_name: name,
    tool_input: facts.call?.shownTo(match),
    tool_use_id: facts.callId,
  };
  const stop = {
    stop_hook_active: facts.isContinuing ?? false,
    stop_reason: 'end_turn',
    last_assistant_message: facts.answer,
  };
  switch (handler.event) {
    case 'SessionStart':
      return { source: name };
    case 'UserPromptSubmit':
      return { prompt: facts.prompt };
    case 'PreToolUse':
      return tool;
    case 'PostToolUse':
      return { ...tool, duration_ms: facts.durationMs };
    case 'PostToolUseFailure': {
      const error = describeError(facts.error).message;
      return { ...tool, error, is_interrupt: false, duration_ms: facts.durationMs };
    }
    case 'SubagentStop':
      return {
        ...stop,
        agent_id: facts.callId,
        agent_type: name,
        agent_name: name,
        agent_transcript_path: devNull,
      };
    case 'Stop':
      return stop;
    case 'ErrorOccurred':
      return {
        error: describeError(facts.error),
        error_context: facts.errorContext,
        recoverable: facts.errorContext === 'tool_execution',
      };
    case 'SessionEnd':
      return { reason: name };
  }
}

function copilotFields(match: Match, facts: Facts): Fields {
  const { name, handler } = match;
  const tool = { toolName: name, toolArgs: JSON.stringify(facts.call?.shownTo(match)) };
  const stop = {
    transcriptPath: devNull,
    stopReason: 'end_turn',
    stop_hook_active: facts.isContinuing ?? false,
  };
  switch (handler.event) {
    case 'PreToolUse':
    case 'PostToolUse':
      return tool;
    case 'PostToolUseFailure':
      return { ...tool, error: describeError(facts.error).message };
    case 'SubagentStop': {
      const agent = { agentId: facts.callId, agentType: name, agentName: name };
      return { ...stop, ...agent, response: facts.answer };
    }
    case 'Stop':
      return stop;
    case 'ErrorOccurred': {
      const { error, error_context: errorContext, recoverable } = claudeFields(match, facts);
      return { error, errorContext, recoverable };
    }
    default:
      return claudeFields(match, facts);
  }
}

/** The fields that hold a result. They are spliced in, so that all hooks share its bytes. */
function resultFields({ data, text }: EncodedResult, dialect: Dialect): ProcessInput {
  if (dialect === 'copilot') {
    return [',"toolResult":{"resultType":"success","textResultForLlm":', text, '}'];
  }
  const result = [',"tool_result":{"result_type":"success","text_result_for_llm":', text, '}'];
  return [',"tool_response":', data, ...result];
}

/** One line of JSON. PascalCase events get the fields of both hosts, which do not clash. */
export function toPayload(match: Match, sessionId: string, facts: Facts): ProcessInput {
  const { event, dialect, projectDir: cwd } = match.handler;
  const payload =
    dialect === 'copilot'
      ? { sessionId, timestamp: Date.now(), cwd, ...copilotFields(match, facts) }
      : {
          session_id: sessionId,
          transcript_path: devNull,
          cwd,
          permission_mode: 'default',
          hook_event_name: event,
          timestamp: new Date().toISOString(),
          ...claudeFields(match, facts),
        };
  const unclosed = JSON.stringify(payload).slice(0, -1);
  return [unclosed, ...(facts.result ? resultFields(facts.result, dialect) : []), '}\n'];
}
