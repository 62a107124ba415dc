// Throws random filters at random scripts, and prints the ways in which the runs ended.
import assert from 'node:assert/strict';
import { setImmediate as nextTurn } from 'node:timers/promises';
import fc from 'fast-check';
import { ChatHistory, Kernel, kernelFunction, promptFunction } from 'kernel-filters';
import { scriptedModel } from 'kernel-filters/testing';

const STAGES = [
  'onFunctionInvocation',
  'onPromptRender',
  'onAutoFunctionInvocation',
  'onChatCompletion',
];

function replace(context) {
  if (context.stage !== 'chat-completion') context.result = { value: 'replaced' };
  else
    context.response = {
      message: { role: 'assistant', content: 'replaced' },
      finishReason: 'stop',
    };
}
function terminate(context) {
  if (context.stage === 'auto-function-invocation') context.terminate = true;
}
const fail = () => Promise.reject(new Error('filter'));

const ACTIONS = {
  pass: (_, next) => next(),
  watch: (context, next) => (context.allowStreaming?.(), next()),
  transform: (context, next) => (
    context.transformText?.(() => ({ push: (t) => t.toUpperCase() })), next()
  ),
  skip: () => {},
  blockAfter: (context, next) => next().then(() => context.block('no')),
  throw: fail,
  throwAfter: (_, next) => next().then(fail),
  swallow: (_, next) => next().catch(() => {}),
  recover: (context, next) => next().catch(() => replace(context)),
  retry: (_, next) =>
    next().then(
      () => next(),
      () => next(),
    ),
  answer: replace,
  replace: (context, next) => next().then(() => replace(context)),
  terminateBefore: (context, next) => (terminate(context), next()),
  terminateAfter: (context, next) => next().then(() => terminate(context)),
  abort: (context, next) => (context.state.abort(), next()),
  abortAfter: (context, next) => next().then(context.state.abort),
  forget: (_, next) => void next(),
  race: (_, next) => Promise.race([next(), fail()]),
  note: (context, next) => (context.toolCallId && context.history.addSystemMessage('note'), next()),
};

const filter = fc.record({
  stage: fc.constantFrom(...STAGES),
  action: fc.constantFrom(...Object.keys(ACTIONS)),
  // The filter acts on one pass only, or on each.
  on: fc.option(fc.nat(3), { freq: 3 }),
});
const call = fc.record({
  name: fc.constantFrom('quick', 'quick', 'slow', 'broken', 'agent', 'un.known'),
  arguments: fc.constantFrom('{}', '{}', '{}', '{'),
});
const reply = fc.record({
  text: fc.constantFrom('', 'some words here'),
  toolCalls: fc.array(call, { maxLength: 3 }),
  error: fc
    .option(fc.constant(new Error('model')), { nil: undefined, freq: 2 })
    .chain((e) => fc.constantFrom(e, undefined, undefined)),
});
const scenario = fc.record({
  filters: fc.array(filter, { maxLength: 4 }),
  script: fc.array(reply, { maxLength: 5 }),
  concurrency: fc.constantFrom(1, 1, 3),
});

async function play({ filters, script, concurrency }, isStreaming) {
  const kernel = new Kernel({ model: scriptedModel((_, i) => script[i] ?? 'the end') });
  const ran = [];
  const bodies = {
    quick: () => 'quick',
    slow: () => nextTurn('slow'),
    broken: () => JSON.parse('{'),
  };
  for (const [name, body] of Object.entries(bodies)) {
    const execute = (_, { toolCallId }) => (ran.push(toolCallId), body());
    kernel.addFunction(kernelFunction({ name, execute }));
  }
  kernel.addFunction(promptFunction({ name: 'agent', template: 'Go', tools: ['quick'] }));
  for (const { stage, action, on } of filters) {
    let pass = 0;
    const method = (context, next) => {
      const act = on === null || pass++ === on ? action : 'watch';
      if (act !== 'watch' && act !== 'transform') context.holdText?.();
      return ACTIONS[act](context, next);
    };
    kernel.filters.push({ [stage]: method });
  }
  const controller = new AbortController();
  const history = new ChatHistory().addSystemMessage('start');
  const state = { abort: () => controller.abort(new Error('aborted')) };
  const options = { history, state, signal: controller.signal, concurrency, maxToolRounds: 2 };
  let text = '';
  const streamed = async () => {
    const stream = kernel.chatStream('hi', options);
    for await (const event of stream) text += event.text ?? '';
    return stream.result;
  };
  const result = await (isStreaming ? streamed() : kernel.chat('hi', options)).catch((error) => ({
    status: error.message === 'aborted' ? 'aborted' : 'failed',
    error: error.message,
  }));
  const [messages, ranBefore] = [history.messages, ran.length];
  await nextTurn();
  assert.deepEqual(
    [history.messages, ran.length],
    [messages, ranBefore],
    'nothing happens after the end',
  );
  if (isStreaming && /completed|round-limit/.test(result.status))
    assert.ok(text.endsWith(result.value));
  return { result, messages, ran };
}

function check({ result, messages, ran }) {
  const ids = messages.flatMap((m) =>
    m.role === 'tool' ? [] : [undefined, ...(m.toolCalls ?? []).map((c) => c.id)],
  );
  assert.deepEqual(
    messages.map((m) => m.toolCallId),
    ids,
    'each call has one result, straight after it',
  );
  assert.ok(
    messages.length === 1 || messages[1].role === 'user',
    'nothing is stored without its question',
  );
  assert.ok(ran.length === 0 || messages.length > 1, 'tools that ran stay on record');
  for (const { toolCallId, content } of messages) {
    if (ran.includes(toolCallId)) assert.doesNotMatch(content, /did not run/);
  }
  assert.doesNotMatch(result.error ?? '', /Invalid chat history|undefined/);
}

const endings = new Set();
await fc.assert(
  fc.asyncProperty(scenario, async (given) => {
    const [plain, streamed] = [await play(given, false), await play(given, true)];
    check(plain);
    check(streamed);
    endings.add(plain.result.status);
    // Concurrent calls interleave differently, and live text cannot be retried or replaced.
    const isComparable =
      given.concurrency === 1 && !/reached the caller/.test(streamed.result.error);
    if (isComparable) assert.deepEqual(streamed, plain);
  }),
  { seed: Number(process.env.SEED ?? 7), numRuns: Number(process.env.RUNS ?? 1500) },
);
console.log(JSON.stringify([...endings].sort((a, b) => a.localeCompare(b))));
