import {
  ChatHistory,
  type ChatModel,
  checkOptions,
  KernelError,
  ModelError,
  type ModelRequest,
  optionRule,
} from 'kernel-filters';
import { checkScript, prepareReply, type Script } from './script.js';

export interface ScriptedModel extends ChatModel {
  /** Every request so far, as it reached the model. */
  readonly requests: readonly ModelRequest[];
}

/** Like a real server, refuses a tool call without its result and a result without its call. */
function checkConversation({ messages }: ModelRequest): void {
  try {
    const copies = messages.map((message) => ({ ...message }));
    ChatHistory.fromJSON({ ...new ChatHistory().toJSON(), messages: copies });
  } catch (cause) {
    throw new ModelError((cause as Error).message, { retryable: false, status: 400, cause });
  }
}

async function stream(
  pieces: readonly string[],
  write: (piece: string) => unknown,
  signal: AbortSignal,
): Promise<void> {
  for (const piece of pieces) {
    signal.throwIfAborted();
    await write(piece);
  }
}

/**
 * A model that follows a script and records what it was sent.
 *
 * @example const model = scriptedModel([{ toolCalls: [{ name: 'orders-refund', arguments: { id: '7' } }] }, 'Done.']);
 */
export function scriptedModel(
  script: Script<ModelRequest>,
  options: { readonly name?: string } = {},
): ScriptedModel {
  checkScript(script);
  checkOptions('scriptedModel', options, { name: optionRule.string });
  const requests: ModelRequest[] = [];
  return {
    name: options.name ?? 'scripted',
    requests,
    async complete(request, { signal, onText, onReasoning }) {
      signal.throwIfAborted();
      const index = requests.length;
      requests.push({ ...request, messages: [...request.messages] });
      checkConversation(request);
      const { reply, pieces, reasoningPieces, response } = await prepareReply(
        script,
        request,
        index,
      );
      if ('fault' in reply) {
        throw new KernelError('invalid-script', 'Only startTestServer takes a fault. Use error.');
      }
      if (onReasoning) await stream(reasoningPieces, onReasoning, signal);
      if (onText) await stream(pieces, onText, signal);
      signal.throwIfAborted();
      if (reply.error !== undefined) throw reply.error;
      return response;
    },
  };
}
