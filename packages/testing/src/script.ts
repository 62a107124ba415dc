import {
  type ChatMessage,
  type FinishReason,
  isRecord,
  KernelError,
  type ModelResponse,
  type Usage,
} from 'kernel-filters';

export interface ScriptedToolCall {
  /** The function's full name. */
  readonly name: string;
  /** An object, or raw text to test broken JSON. */
  readonly arguments?: Readonly<Record<string, unknown>> | string;
  readonly id?: string;
}

export interface ScriptedMessage {
  /** An array gives the pieces of a stream. A string streams word by word. */
  readonly text?: string | readonly string[];
  readonly toolCalls?: readonly ScriptedToolCall[];
  readonly finishReason?: FinishReason;
  /** Default: 10 tokens in, 5 out. `null` reports none. */
  readonly usage?: Usage | null;
  /** Thrown after the text has been streamed. */
  readonly error?: unknown;
}

export type ScriptedReply<Message = ScriptedMessage> = string | Message;

type Director<Request, Message> = (
  request: Request,
  index: number,
) => ScriptedReply<Message> | Promise<ScriptedReply<Message>>;

export type ScriptStep<Request, Message = ScriptedMessage> =
  ScriptedReply<Message> | Director<Request, Message>;

/** One step for each request in turn, or one function for all of them. */
export type Script<Request, Message = ScriptedMessage> =
  readonly ScriptStep<Request, Message>[] | Director<Request, Message>;

export interface Performance<Message = ScriptedMessage> {
  readonly reply: Partial<Message>;
  readonly pieces: readonly string[];
  readonly response: ModelResponse;
  readonly error: unknown;
}

const DEFAULT_USAGE: Usage = { inputTokens: 10, outputTokens: 5 };

export function checkScript(script: unknown): void {
  if (Array.isArray(script) || typeof script === 'function') return;
  const message = `A script is an array of replies, such as ['Hello.'], or a function.`;
  throw new KernelError('invalid-script', message);
}

const REPLY_KEYS = ['text', 'toolCalls', 'finishReason', 'usage', 'error', 'fault'];

/** A mistyped key would give an empty answer, and a test that passes for the wrong reason. */
function problemOf(reply: unknown): string | undefined {
  if (!isRecord(reply)) return 'must be a string, or an object such as { text, toolCalls }';
  for (const key in reply) {
    if (!REPLY_KEYS.includes(key)) return `has "${key}". Valid keys: ${REPLY_KEYS.join(', ')}`;
  }
  const { text = '', toolCalls = [] } = reply;
  if (typeof text !== 'string' && !Array.isArray(text)) return 'needs a string or an array as text';
  return Array.isArray(toolCalls) ? undefined : 'needs an array as toolCalls';
}

/** Works out what a script says to its request number `index`. */
export async function perform<Request, Message extends ScriptedMessage>(
  script: Script<Request, Message>,
  request: Request,
  index: number,
): Promise<Performance<Message>> {
  const step = typeof script === 'function' ? script : script[index];
  if (step === undefined) {
    const message = `The script has ${script.length} replies, and this is request ${index + 1}.`;
    throw new KernelError('script-exhausted', message);
  }
  const given = typeof step === 'function' ? await step(request, index) : step;
  const problem = typeof given === 'string' ? undefined : problemOf(given);
  if (problem) throw new KernelError('invalid-script', `Reply ${index + 1} ${problem}.`);
  const reply = (typeof given === 'string' ? { text: given } : given) as Message;
  const { text = '', toolCalls = [], usage = DEFAULT_USAGE, error } = reply;
  const pieces = typeof text === 'string' ? (text.match(/\S+\s*|\s+/g) ?? []) : text;
  const calls = toolCalls.map(({ id, name, arguments: args = {} }, position) => ({
    id: id ?? `call_${index}_${position}`,
    name,
    arguments: typeof args === 'string' ? args : JSON.stringify(args),
  }));
  const message: ChatMessage = {
    role: 'assistant',
    content: pieces.join(''),
    ...(calls.length > 0 && { toolCalls: calls }),
  };
  const finishReason = reply.finishReason ?? (calls.length > 0 ? 'tool_calls' : 'stop');
  return { reply, pieces, error, response: { message, finishReason, ...(usage && { usage }) } };
}
