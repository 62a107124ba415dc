import assert from 'node:assert/strict';
import { agentFetch, CHUNK, streamFetch } from './wire.mjs';

export const create = async (adapter, options) =>
  (await import(`../adapters/${adapter}.mjs`)).create(options);

export const lookup = async ({ city, n }) => ({ city, temperature: 20 + n });

/** A contender for one agent run: `rounds` rounds of 3 calls, each under 10 layers. */
export const agent = (adapter, rounds, options) => async () => {
  let calls = 0;
  const execute = (args) => (calls++, lookup(args));
  const fetch = agentFetch(rounds);
  const peer = await create(adapter, { fetch, execute, rounds, toolLayers: 10, ...options });
  return async () => {
    calls = 0;
    assert.equal(
      await peer.run(options?.hasSignal ? new AbortController().signal : undefined),
      'done',
    );
    assert.equal(calls, rounds * 3);
  };
};

/** A contender for one streamed answer through 5 layers. */
export const stream = (adapter, chunks, options) => async () => {
  const fetch = streamFetch(chunks);
  const peer = await create(adapter, {
    fetch,
    execute: lookup,
    rounds: 1,
    streamLayers: 5,
    ...options,
  });
  return async () => {
    let length = 0;
    await peer.stream((text) => (length += text.length));
    assert.equal(length, chunks * CHUNK.length);
  };
};
