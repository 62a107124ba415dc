import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, jest, test } from '@jest/globals';
import fc from 'fast-check';
import { kernelFunction } from 'kernel-filters';
import { auditFilter, pinoAuditSink, verifyAuditLog } from 'kernel-filters/governance';
import { destination, pino } from 'pino';
import { fileOf, KEY as key, newPath, recordsOf } from './logs.js';
import { callsThenDone, shop, status, withCode } from './shop.js';

const lookUp = (kernel) => kernel.invoke('orders-status', { id: '1' });

/** A shop whose records go to `stored`. */
function withSink(options = {}, stored = []) {
  const audit = auditFilter({ sink: async (records) => void stored.push(...records), ...options });
  return { ...shop(callsThenDone(status('1')), audit), audit, stored };
}

function reordered(value, order = (keys) => keys.reverse()) {
  if (Array.isArray(value)) return value.map((item) => reordered(item, order));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(order(Object.keys(value)).map((k) => [k, reordered(value[k], order)]));
}

test('nothing runs, and nothing is sent, before the sink has stored its record', async () => {
  const log = [];
  const sink = async (records) => {
    await sleep(5);
    log.push(...records.map((record) => `${record.type} ${record.function}`));
  };
  const script = (request) => (log.push('SENT'), callsThenDone({ name: 'act' })(request));
  const { kernel } = shop(script, auditFilter({ sink }));
  kernel.addFunction(kernelFunction({ name: 'act', execute: () => log.push('RAN') }));
  await kernel.chat('Hi');
  expect(log.join(', ')).toBe(
    'intent chat, request chat, SENT, intent act, RAN, outcome act, request chat, SENT, outcome chat',
  );
});

test('concurrent runs share batches of a bounded size', async () => {
  const sizes = [];
  const { kernel } = withSink({ sink: (records) => void sizes.push(records.length) });
  await Promise.all(Array.from({ length: 2500 }, () => lookUp(kernel)));
  expect(Math.max(...sizes)).toBe(1000);
  expect(sizes.length).toBeLessThan(20);
});

test('flush resolves while other runs keep the log busy', async () => {
  const { kernel, audit } = withSink({ sink: () => sleep(1) });
  const stop = new AbortController();
  const clients = [0, 1, 2].map(async (delay) => {
    await sleep(delay);
    while (!stop.signal.aborted) await lookUp(kernel);
  });
  await sleep(10);
  await expect(audit.flush()).resolves.toBeUndefined();
  stop.abort();
  await Promise.all(clients);
});

test('a sink that changes its records changes no other record, and none that is resent', async () => {
  const stored = [];
  let calls = 0;
  const sink = (records) => {
    if (++calls !== 2) stored.push(...structuredClone(records));
    for (const record of records) record.arguments.id = record.user = 'changed';
    if (calls === 2) throw new Error('Down');
  };
  const { kernel, audit } = withSink({ sink, include: ['arguments'] });
  await lookUp(kernel).catch(() => {});
  await audit.flush();
  expect(stored.map((record) => record.arguments.id)).toEqual(['1', '1']);
  expect(await verifyAuditLog(stored)).toMatchObject({ ok: true, records: 2 });
});

test('with a path, the sink gets the records that the file has', async () => {
  const path = newPath();
  const { kernel, stored } = withSink({ path, writer: 'web-1' });
  await kernel.chat('Hi');
  expect(stored).toStrictEqual(recordsOf(path));
  expect(new Set(stored.map(({ writer }) => writer))).toEqual(new Set(['web-1']));
});

test('the hash is that of the record with sorted keys', async () => {
  const { kernel, stored } = withSink({ include: ['arguments'] });
  await lookUp(kernel);
  const { hash, ...rest } = stored[1];
  const json = JSON.stringify(reordered(rest, (keys) => keys.sort()));
  expect(createHash('sha256').update(json).digest('hex')).toBe(hash);
});

test('any content verifies after a store has reordered and respaced it', async () => {
  const nested = (depth) => (depth === 0 ? 1 : [nested(depth - 1)]);
  const examples = [
    '\0 \\u0000 \ud83d',
    { '\0': 1, '!': 2, 10: 3, 9: 4 },
    nested(61),
    nested(62),
    nested(500),
    1e23,
    null,
    JSON.parse('{"__proto__":{"b":1,"a":2}}'),
    2 ** 63,
  ];
  const property = fc.asyncProperty(fc.jsonValue({ stringUnit: 'binary' }), async (value) => {
    const { kernel, stored } = withSink({ key, include: ['result'] });
    await kernel.invoke(kernelFunction({ name: 'give', execute: () => value }));
    const lines = stored.map((r) => JSON.stringify(reordered(r), null, 1).replaceAll('\n', ''));
    expect(await verifyAuditLog(fileOf(lines), { key })).toMatchObject({ ok: true, records: 2 });
    // PostgreSQL refuses both.
    JSON.stringify(stored, (name, field) => {
      const text = name + (typeof field === 'string' ? field : '');
      expect(text.isWellFormed() && !text.includes('\0')).toBe(true);
      return field;
    });
  });
  await fc.assert(property, { seed: 17, numRuns: 100, examples: examples.map((e) => [e]) });
});

test('a reordered record cannot gain, lose or repeat a field unseen', async () => {
  const { kernel, stored } = withSink();
  await lookUp(kernel);
  const [first, second] = stored.map((record) => reordered(record));
  for (const line of [
    JSON.stringify({ ...second, user: 'eve' }),
    JSON.stringify({ ...second, ran: undefined }),
    JSON.stringify({ ...second, resent: 'by order of the board' }),
    JSON.stringify(second).replace('{', '{"outcome":"blocked",'),
  ]) {
    const result = await verifyAuditLog(fileOf([JSON.stringify(first), line]));
    expect(result).toMatchObject({ problem: 'changed', line: 2 });
  }
});

test('the chains of several writers verify in one store, and the head stands for all', async () => {
  const stored = [];
  const writers = [0, 1, 2].map(() => withSink({}, stored));
  await Promise.all(writers.map(({ kernel }) => kernel.chat('Hi')));
  const { head, ...result } = await verifyAuditLog(stored);
  expect(result).toEqual({ ok: true, records: 18, chains: 3 });
  await writers[0].kernel.chat('Hi');
  expect((await verifyAuditLog(stored, { head })).ok).toBe(true);
  const withoutOne = stored.filter(({ chain }) => chain !== stored[1].chain);
  expect((await verifyAuditLog(withoutOne, { head })).problem).toBe('truncated');
  for (const edited of [
    stored.toSpliced(4, 1),
    stored.toSpliced(5, 0, stored[4]),
    stored.slice(1),
  ]) {
    expect((await verifyAuditLog(edited)).problem).toBe('chain');
  }
  expect((await verifyAuditLog(stored.slice(7), { trimmed: true })).ok).toBe(true);
});

test('however a sink fails, the store verifies and tells truly what ran', async () => {
  const failures = fc.array(fc.option(fc.nat(4)), { maxLength: 25 });
  const property = fc.asyncProperty(failures, fc.boolean(), async (plan, hasFile) => {
    const stored = [];
    const steps = [...plan];
    const sink = (records) => {
      const storedBeforeFailing = steps.shift() ?? undefined;
      stored.push(...records.slice(0, storedBeforeFailing));
      if (storedBeforeFailing !== undefined) throw new Error('Lost the connection');
    };
    const { kernel, audit, ran, model } = withSink({ sink, ...(hasFile && { path: newPath() }) });
    for (let round = 0; round < 3; round++) {
      const results = await Promise.allSettled([kernel.chat('Hi'), kernel.chat('Hi')]);
      for (const { reason } of results) if (reason) expect(reason.code).toBe('audit-failed');
    }
    steps.length = 0;
    await audit.flush();
    const records = [...new Map(stored.map((record) => [record.hash, record])).values()];
    expect(await verifyAuditLog(stored)).toMatchObject({ ok: true, records: records.length });
    const outcomes = records.filter(({ type }) => type === 'outcome');
    expect(new Set(outcomes.map(({ callId }) => callId))).toEqual(
      new Set(records.map(({ callId }) => callId)),
    );
    expect(outcomes.filter((o) => o.origin === 'model' && o.ran)).toHaveLength(ran.length);
    expect(outcomes.reduce((sum, { requests = 0 }) => sum + requests, 0)).toBe(
      model.requests.length,
    );
  });
  await fc.assert(property, { seed: 17, numRuns: 100 });
});

test('a forged record cannot pass for a resent one', async () => {
  const [{ kernel, stored }, forger] = [withSink(), withSink()];
  await lookUp(kernel);
  await lookUp(forger.kernel);
  const { hash: _, ...forged } = { ...forger.stored[0], chain: stored[0].chain };
  const json = JSON.stringify(reordered(forged, (keys) => keys.sort()));
  const hash = createHash('sha256').update(json).digest('hex');
  const result = await verifyAuditLog([...stored, { ...forged, hash, resent: true }]);
  expect(result.problem).toBe('chain');
});

test('a sink that never answers fails the run, and nothing runs', async () => {
  jest.useFakeTimers();
  try {
    const { kernel, ran } = withSink({ sink: () => new Promise(() => {}) });
    const failure = lookUp(kernel).catch((error) => error);
    await jest.advanceTimersByTimeAsync(31_000);
    expect([await failure, ran]).toMatchObject([withCode('audit-failed', /within 15 s/), []]);
  } finally {
    jest.useRealTimers();
  }
});

test('a long outage holds bounded memory, and the log says how many outcomes it lost', async () => {
  let isDown = true;
  const stored = [];
  const sink = (records) => {
    if (isDown) throw new Error('Down');
    stored.push(...records);
  };
  const { kernel, audit } = withSink({ sink, include: ['arguments'] });
  const id = 'x'.repeat(1e6);
  for (let i = 0; i < 60; i++) await kernel.invoke('orders-status', { id }).catch(() => {});
  isDown = false;
  await audit.flush();
  const { lost } = stored.find(({ type }) => type === 'repair');
  expect(lost).toBeGreaterThan(0);
  expect(stored.filter(({ type }) => type === 'outcome')).toHaveLength(60 - lost);
  expect((await verifyAuditLog(stored)).ok).toBe(true);
}, 90_000);

test.each([{ sync: true }, { sync: false }, { sync: false, minLength: 4096 }])(
  'pinoAuditSink has written the intent when the function starts, with %j',
  async (options) => {
    const dest = newPath();
    const logger = pino(destination({ dest, ...options })).child({ app: 'shop' });
    const { kernel } = withSink({ sink: pinoAuditSink(logger) });
    const peek = kernelFunction({ name: 'peek', execute: () => readFileSync(dest, 'utf8') });
    expect((await kernel.invoke(peek)).value).toMatch('"type":"intent"');
    const records = recordsOf(dest).map(({ audit }) => audit);
    expect(await verifyAuditLog(records)).toMatchObject({ ok: true, records: 2 });
  },
);

test('pinoAuditSink fails closed when the logger would drop its lines', async () => {
  const { kernel, ran } = withSink({ sink: pinoAuditSink(pino({ level: 'warn' })) });
  await expect(lookUp(kernel)).rejects.toMatchObject(withCode('audit-failed', /"info" off/));
  expect(ran).toEqual([]);
});
