import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { scriptedModel } from 'kernel-filters/testing';
import { askStoredRequests } from './stored-requests.js';

const stored = Object.entries(
  JSON.parse(readFileSync(new URL('fixtures/entries-v1.json', import.meta.url), 'utf8')),
);

test('entries of version 1 are found and opened', async () => {
  const answers = await askStoredRequests(new Map(stored), scriptedModel([]));
  expect(answers).toEqual(['answer 0', 'answer 1', 'answer 2']);
});

test('entries of a later version are misses', async () => {
  const later = new Map(stored.map(([key, value]) => [key, value.replace('v1.', 'v2.')]));
  const answers = await askStoredRequests(
    later,
    scriptedModel(() => 'new'),
  );
  expect(answers).toEqual(['new', 'new', 'new']);
});
