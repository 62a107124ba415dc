import {
  type ChatMessage,
  type FinishReason,
  KernelError,
  type ModelResponse,
  type Usage,
} from 'kernel-filters';
import { checkReply } from './check-reply.js';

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
  /** What the model thinks before it answers. It streams as `text` does. */
  readonly reasoning?: string | readonly string[];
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

export interface PreparedReply<Message = ScriptedMessage> {
  readonly reply: Partial<Message>;
  readonly pieces: readonly string[];
  readonly reasoningPieces: readonly string[];
  readonly response: ModelResponse;
}

const DEFAULT_USAGE: Usage = { inputTokens: 10, outputTokens: 5 };

export function checkScript(script: unknown): void {
  if (Array.isArray(script) || typeof script === 'function') return;
  const message = `A script is an array of replies, such as ['Hello.'], or a function.`;
  throw new KernelError('invalid-script', message);
}

const toPieces = (text: string | readonly string[]): readonly string[] =>
  typeof text === 'string' ? (text.match(/\S+\s*|\s+/g) ?? []) : text;

/** Works out what a script says to its request number `index`. */
export async function prepareReply<Request, Message extends ScriptedMessage>(
  script: Script<Request, Message>,
  request: Request,
  index: number,
): Promise<PreparedReply<Message>> {
  const step = typeof script === 'function' ? script : script[index];
  if (step === undefined) {
    const message = `The script has ${script.length} replies, and this is request ${index + 1}.`;
    throw new KernelError('script-exhausted', message);
  }
  const given = typeof step === 'function' ? await step(request, index) : step;
  if (typeof given !== 'string') checkReply(given, index);
  const reply = (typeof given === 'string' ? { text: given } : given) as Message;
  const { text = '', reasoning = '', toolCalls = [], usage = DEFAULT_USAGE } = reply;
  const pieces = toPieces(text);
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
  const response = { message, finishReason, ...(usage && { usage }) };
  return { reply, pieces, reasoningPieces: toPieces(reasoning), response };
}
