// OpenAI Agents. It has no onion: a tool layer is one input and one output guardrail.
import {
  Agent,
  OpenAIChatCompletionsModel,
  Runner,
  setTracingDisabled,
  tool,
} from '@openai/agents';
import OpenAI from 'openai';
import { clientOptions, MODEL, PROMPT, schema, TOOL, times, wrapStream } from '../lib/task.mjs';

setTracingDisabled(true);

export function create(options) {
  const model = new OpenAIChatCompletionsModel(new OpenAI(clientOptions(options)), MODEL);
  const streamed = model.getStreamedResponse.bind(model);
  model.getStreamedResponse = (request) => wrapStream(streamed(request), options);
  const run = async () => ({ behavior: { type: 'allow' } });
  const guardrails = (side) => times(options.toolLayers ?? 0, (i) => ({ name: side + i, run }));
  const lookup = tool({
    ...TOOL,
    parameters: schema,
    inputGuardrails: guardrails('in'),
    outputGuardrails: guardrails('out'),
    execute: (args) => options.execute(args),
  });
  const agent = new Agent({ name: 'bench', model, tools: [lookup] });
  const runner = new Runner({ tracingDisabled: true });
  const maxTurns = options.rounds + 2;
  return {
    run: async () => (await runner.run(agent, PROMPT, { maxTurns })).finalOutput,
    async stream(onText) {
      const events = await runner.run(agent, PROMPT, { maxTurns, stream: true });
      for await (const { data } of events)
        if (data?.type === 'output_text_delta') onText(data.delta);
      await events.completed;
    },
  };
}
