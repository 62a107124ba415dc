// A host is any tool loop. The suite gives it one turn and reads back what the app got:
//
//   host.turn({ kernel, model, tools, question, earlier, state, signal, filters, concurrency, maxToolRounds, onText })
//     resolves to { status, value, reason, messages }, or rejects as the app's call would.
//
// `model` is a ChatModel, `tools` are { name, parameters, execute }, and `earlier` are the app's own
// messages from past turns. `messages` is what the app would store, if the host keeps any.
// `isStreaming` hosts pass the user's text to `onText`. `replays` hosts keep the history themselves.
// A host that words its own refusal of a bad call gives a pattern for it as `refusalText`.
import { ChatHistory, kernelFunction } from 'kernel-filters';

function ownLoop(isStreaming) {
  return {
    name: isStreaming ? 'chatStream' : 'chat',
    isStreaming,
    async turn({ kernel, tools, question, earlier = [], onText, ...rest }) {
      for (const tool of tools) {
        if (!kernel.findFunction(tool.name)) kernel.addFunction(kernelFunction(tool));
      }
      const history = new ChatHistory(earlier);
      const options = { ...rest, history };
      const stream = isStreaming && kernel.chatStream(question, options);
      for await (const event of stream || []) if (event.type === 'text') onText(event.text);
      const result = await (stream ? stream.result : kernel.chat(question, options));
      return { ...result, messages: history.messages };
    },
  };
}

const toolMessage = (call, { content }) => ({ role: 'tool', toolCallId: call.id, content });

/** The loop from the docs. */
async function obedient(run, messages) {
  for (;;) {
    const { message } = await run.request({ messages });
    if (!message.toolCalls?.length) return message.content;
    messages.push(message);
    const results = await Promise.all(message.toolCalls.map((call) => run.callTool(call)));
    messages.push(...message.toolCalls.map((call, i) => toolMessage(call, results[i])));
    if (results.some(({ terminate }) => terminate)) return undefined;
  }
}

/** It ignores `terminate`, swallows errors, and strips what it does not know from each call. */
async function unruly(run, messages) {
  let failure;
  for (let attempt = 0; attempt < 30; attempt++) {
    const response = await run.request({ messages }).catch((error) => void (failure = error));
    if (failure?.retryable !== undefined) throw failure;
    if (!response) continue;
    const calls = response.message.toolCalls?.map(({ id, name, arguments: args }) => ({
      id,
      name,
      arguments: args,
    }));
    if (!calls?.length) return response.message.content;
    const results = await Promise.all(
      calls.map((call) => run.callTool(call).catch(() => ({ content: 'ignored' }))),
    );
    messages.push(response.message, ...calls.map((call, i) => toolMessage(call, results[i])));
  }
  return 'made up by the host';
}

function handWritten(name, loop, isStreaming) {
  return {
    name,
    isStreaming,
    replays: true,
    async turn({ kernel, tools, question, earlier = [], onText, ...rest }) {
      const messages = [...earlier, { role: 'user', content: question }];
      const result = await kernel.run((run) => loop(run, messages), {
        ...rest,
        functions: tools.map((tool) => kernelFunction(tool)),
        message: question,
        conversation: messages,
        onText: isStreaming ? onText : undefined,
      });
      return { ...result, messages: undefined };
    },
  };
}

export const HOSTS = [
  ownLoop(false),
  ownLoop(true),
  handWritten('a loop on kernel.run', obedient, false),
  handWritten('a streamed loop on kernel.run', obedient, true),
  handWritten('an unruly loop on kernel.run', unruly, false),
  handWritten('an unruly streamed loop on kernel.run', unruly, true),
];
