import { afterEach, expect, test } from '@jest/globals';
import { cacheFilter, semanticCacheFilter } from 'kernel-filters/cache';
import { OpenAIChat, openAIEmbedder } from 'kernel-filters/openai';
import { startTestServer } from 'kernel-filters/testing';
import OpenAI from 'openai';
import { inBothModes } from '../../core/test/modes.js';
import { setUp } from './asking.js';

const servers = [];
afterEach(() => Promise.all(servers.splice(0).map((server) => server.close())));

async function clientFor(name) {
  const server = await startTestServer((_, index) => `${name} ${index}`, { embed: () => [1, 2] });
  servers.push(server);
  return new OpenAI({ baseURL: server.baseURL, apiKey: 'test' });
}

inBothModes('caches with the openai SDK', (mode) => {
  test('connectors of one model name share entries unless their endpoint or settings differ', async () => {
    const [a, b] = [await clientFor('a'), await clientFor('b')];
    const { ask } = setUp([cacheFilter()], undefined, mode);
    const answers = [];
    for (const [client, settings] of [[a], [a], [b], [a, { temperature: 2 }]]) {
      answers.push(await ask('Hi', { model: new OpenAIChat({ client, model: 'gpt', settings }) }));
    }
    expect(answers).toEqual(['a 0', 'a 0', 'b 0', 'a 1']);
  });

  test('openAIEmbedder serves the semantic cache', async () => {
    const client = await clientFor('a');
    const filter = semanticCacheFilter({ embed: openAIEmbedder({ client, model: 'embedder' }) });
    const { ask } = setUp([filter], new OpenAIChat({ client, model: 'gpt' }), mode);
    expect([await ask('Hello'), await ask('Hi')]).toEqual(['a 0', 'a 0']);
  });
});
