import { afterEach, describe, expect, test } from '@jest/globals';
import { context, metrics, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import { MeterProvider, MetricReader } from '@opentelemetry/sdk-metrics';
import {
  BasicTracerProvider,
  InMemorySpanExporter,
  SimpleSpanProcessor,
} from '@opentelemetry/sdk-trace-base';
import { ModelError, promptFunction } from 'kernel-filters';
import { telemetryFilter } from 'kernel-filters/observability';
import { scriptedModel } from 'kernel-filters/testing';
import { drain, inBothModes } from '../../core/test/modes.js';
import { fail, fallBackTo, REFUND, SECRET, shop } from './shop.js';

class Reader extends MetricReader {
  async onForceFlush() {}
  async onShutdown() {}
}

function sdk(options = {}) {
  const exporter = new InMemorySpanExporter();
  const reader = new Reader();
  const tracerProvider = new BasicTracerProvider({
    spanProcessors: [new SimpleSpanProcessor(exporter)],
  });
  const meterProvider = new MeterProvider({ readers: [reader] });
  const spans = () => exporter.getFinishedSpans();
  const pathOf = (span) => {
    const parent = spans().find((s) => s.spanContext().spanId === span.parentSpanContext?.spanId);
    return parent ? `${pathOf(parent)} > ${span.name}` : span.name;
  };
  return {
    tracerProvider,
    meterProvider,
    spans,
    filter: telemetryFilter({ tracerProvider, meterProvider, ...options }),
    paths: () => spans().map(pathOf),
    exported: () => JSON.stringify(spans().map((s) => [s.name, s.attributes, s.status, s.events])),
    points: async (name) => {
      const { scopeMetrics } = (await reader.collect()).resourceMetrics;
      return scopeMetrics[0].metrics.find((m) => m.descriptor.name === name)?.dataPoints ?? [];
    },
  };
}

const useContextManager = () =>
  context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());

afterEach(() => [context, trace, metrics].forEach((api) => api.disable()));

inBothModes('telemetryFilter', (mode) => {
  test('spans carry the GenAI attributes, and no content', async () => {
    const { filter, spans, exported } = sdk();
    const kernel = shop([filter]);
    Object.assign(kernel.model, { provider: 'openai', endpoint: 'http://127.0.0.1:8080/v1' });
    await mode.chat(kernel, SECRET, { settings: { temperature: 0, maxOutputTokens: 9 } });
    const [request, tool, , agent] = spans();
    expect(request).toMatchObject({ name: 'chat scripted', kind: SpanKind.CLIENT });
    expect(request.attributes).toMatchObject({
      'gen_ai.operation.name': 'chat',
      'gen_ai.provider.name': 'openai',
      'gen_ai.request.model': 'scripted',
      'server.address': '127.0.0.1',
      'server.port': 8080,
      'gen_ai.request.temperature': 0,
      'gen_ai.request.max_tokens': 9,
      'gen_ai.response.finish_reasons': ['tool_calls'],
      'gen_ai.usage.input_tokens': 10,
    });
    expect(tool.attributes).toMatchObject({
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': 'orders-refund',
      'gen_ai.tool.call.id': 'c1',
      'gen_ai.tool.description': 'Refund an order',
    });
    expect(agent.attributes).toMatchObject({
      'gen_ai.usage.input_tokens': 20,
      'gen_ai.usage.output_tokens': 10,
    });
    expect(exported()).not.toContain(SECRET);
  });

  describe.each([false, true])('context manager: %s', (hasManager) => {
    test('concurrent runs nest, each in one trace, through tools and prompts as tools', async () => {
      if (hasManager) useContextManager();
      const { filter, paths, spans } = sdk();
      const run = () => {
        const script = [
          { toolCalls: [...REFUND.toolCalls, { name: 'expert' }] },
          'Yes',
          'Yes',
          'Done',
        ];
        const execute = (_, { kernel }) => kernel.invokePrompt('Sure?');
        const kernel = shop([filter], { script, execute });
        kernel.addFunction(promptFunction({ name: 'expert', template: 'Well?' }));
        return mode.chat(kernel, 'Hi', { concurrency: 2 });
      };
      await Promise.all([run(), run()]);
      const once = [
        '',
        ' > chat scripted',
        ' > chat scripted',
        ' > execute_tool orders-refund',
        ' > execute_tool orders-refund > invoke_agent',
        ' > execute_tool orders-refund > invoke_agent > chat scripted',
        ' > execute_tool expert',
        ' > execute_tool expert > invoke_agent expert',
        ' > execute_tool expert > invoke_agent expert > chat scripted',
      ].map((path) => `invoke_agent${path}`);
      expect(paths().sort((a, b) => a.localeCompare(b))).toEqual(
        [...once, ...once].sort((a, b) => a.localeCompare(b)),
      );
      const traces = spans().map((span) => span.spanContext().traceId);
      expect(traces.filter((id) => id === traces[0])).toHaveLength(once.length);
    });
  });

  test("it nests under the caller's span, and a tool's own spans nest under it", async () => {
    useContextManager();
    const { filter, paths, tracerProvider } = sdk();
    const inSpan = (name, work) =>
      tracerProvider
        .getTracer('app')
        .startActiveSpan(name, (span) => work().finally(() => span.end()));
    const execute = (_, { kernel }) => inSpan('db', () => kernel.invokePrompt('Sure?'));
    const kernel = shop([filter], { script: [REFUND, 'Yes', 'Done'], execute });
    await inSpan('GET /', () => mode.chat(kernel, 'Hi'));
    expect(paths()).toContain(
      'GET / > invoke_agent > execute_tool orders-refund > db > invoke_agent > chat scripted',
    );
  });

  test('a failure has its type and is counted, and its message stays out', async () => {
    const { filter, spans, exported, points } = sdk();
    await mode.chat(shop([filter], { execute: fail(new RangeError(SECRET)) }), 'Hi');
    expect(spans()[1]).toMatchObject({
      status: { code: SpanStatusCode.ERROR },
      attributes: { 'error.type': 'RangeError' },
    });
    expect(exported()).not.toContain(SECRET);
    expect(await points('kernel_filters.errors')).toMatchObject([
      { value: 1, attributes: { 'gen_ai.tool.name': 'orders-refund' } },
    ]);
  });

  test('a block names its filter and is no error, and a made-up tool is an error without a name', async () => {
    const { filter, spans, exported, points } = sdk();
    const guard = { name: 'guard', onAutoFunctionInvocation: (call) => call.block(SECRET) };
    const script = [{ toolCalls: [...REFUND.toolCalls, { name: SECRET }] }, 'No'];
    await mode.chat(shop([guard, filter], { script }), 'Hi');
    expect(spans().slice(1, 3)).toMatchObject([
      {
        status: { code: SpanStatusCode.UNSET },
        attributes: { 'kernel_filters.blocked_by': 'guard' },
      },
      { name: 'execute_tool', attributes: { 'error.type': 'invalid-tool-call' } },
    ]);
    expect(exported()).not.toContain(SECRET);
    expect(await points('kernel_filters.blocks')).toMatchObject([{ value: 1 }]);
  });

  test('tokens and errors go to the model that had them', async () => {
    const { filter, points } = sdk();
    const error = new ModelError('Down', { retryable: true });
    const backup = fallBackTo(scriptedModel(['Hi'], { name: 'backup' }));
    await mode.chat(shop([filter, backup], { script: [{ error }] }), 'Hi');
    expect(await points('gen_ai.client.token.usage')).toMatchObject([
      {
        value: { sum: 10 },
        attributes: { 'gen_ai.request.model': 'backup', 'gen_ai.token.type': 'input' },
      },
      {
        value: { sum: 5 },
        attributes: { 'gen_ai.request.model': 'backup', 'gen_ai.token.type': 'output' },
      },
    ]);
    expect(await points('gen_ai.client.operation.duration')).toMatchObject([
      { attributes: { 'gen_ai.request.model': 'scripted', 'error.type': 'model-error' } },
      { attributes: { 'gen_ai.request.model': 'backup' } },
    ]);
    expect(await points('gen_ai.client.operation.time_to_first_chunk')).toHaveLength(
      mode.isStreaming ? 1 : 0,
    );
  });

  test("content is recorded on request, in the conventions' shape", async () => {
    const { filter, spans } = sdk({ content: true });
    await mode.chat(shop([filter]), 'Hi');
    const [, tool, request] = spans().map(({ attributes }) => attributes);
    expect(tool['gen_ai.tool.call.result']).toBe(`{"refunded":"${SECRET}"}`);
    expect(JSON.parse(request['gen_ai.input.messages'])).toMatchObject([
      { role: 'user', parts: [{ type: 'text', content: 'Hi' }] },
      { role: 'assistant', parts: [{ type: 'tool_call', id: 'c1', name: 'orders-refund' }] },
      { role: 'tool', parts: [{ type: 'tool_call_response', id: 'c1' }] },
    ]);
    expect(JSON.parse(request['gen_ai.output.messages'])).toMatchObject([
      { finish_reason: 'stop' },
    ]);
  });

  test('a result without a JSON form does not fail the run', async () => {
    const { filter, spans } = sdk({ content: true });
    const kernel = shop([filter], { execute: () => ({ n: Math.abs }) });
    expect((await kernel.invoke('orders.refund', { id: '1' })).value).toEqual({ n: Math.abs });
    expect(spans()[0].attributes['gen_ai.tool.call.result']).toMatch('no JSON form');
  });
});

test('it uses global providers, also ones that are set after it was made', async () => {
  const kernel = shop([telemetryFilter()], { script: () => 'a b' });
  await kernel.chat('Before the SDK');
  const { tracerProvider, meterProvider, paths, points } = sdk();
  trace.setGlobalTracerProvider(tracerProvider);
  metrics.setGlobalMeterProvider(meterProvider);
  const { texts } = await drain(kernel.chatStream('Hi'));
  expect(texts).toEqual(['a ', 'b']);
  expect(paths()).toEqual(['invoke_agent > chat scripted', 'invoke_agent']);
  expect(await points('gen_ai.invoke_agent.duration')).toMatchObject([{ value: { count: 1 } }]);
});

test('spans need no meter, and metrics need no tracer', async () => {
  const { tracerProvider, meterProvider, spans, points } = sdk();
  await shop([telemetryFilter({ meterProvider })]).chat('Hi');
  expect([spans().length, (await points('gen_ai.execute_tool.duration')).length]).toEqual([0, 1]);
  await shop([telemetryFilter({ tracerProvider })]).chat('Hi');
  expect(spans().length).toBe(4);
});
