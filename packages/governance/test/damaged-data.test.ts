import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { approvalFilter, verifyAuditLog } from 'kernel-filters/governance';
import { fileOf, KEY as key, linesOf, logCalls, newPath } from './logs.js';
import { ann, callsThenDone, decideAll, mapStore, refund, shop } from './shop.js';

const RUNS = { seed: 18, numRuns: 60 };

const anyValue = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constant({ toString: 1, length: 1 }));

/** The object with one field replaced, or taken out. */
const damaged = (object, names = Object.keys(object)) =>
  fc
    .tuple(fc.constantFrom(...names), fc.option(anyValue, { nil: undefined }))
    .map(([name, value]) => ({ ...object, [name]: value }));

test('a log gives one result however its bytes are split, gzipped or not', async () => {
  const whole = readFileSync(await logCalls(2, { include: ['arguments'] }));
  const place = fc.nat(whole.length);
  const noise = fc.uint8Array({ maxLength: 4 });
  const property = fc.asyncProperty(
    fc.tuple(fc.integer({ min: 1, max: whole.length }), noise),
    fc.array(fc.oneof(place, fc.nat(2)), { maxLength: 6 }),
    fc.boolean(),
    async ([at, added], cuts, isZipped) => {
      const log = Buffer.concat([whole.subarray(0, at), added, whole.subarray(at)]);
      const bytes = isZipped ? gzipSync(log) : log;
      const edges = [0, ...cuts.sort((a, b) => a - b)];
      const chunks = edges.map((start, i) => bytes.subarray(start, edges[i + 1]));
      const expected = await verifyAuditLog(Readable.from([log]));
      expect(await verifyAuditLog(Readable.from(chunks))).toEqual(expected);
    },
  );
  await fc.assert(property, RUNS);
});

test('a record with any value in any field is reported, also among several files', async () => {
  const path = await logCalls(1, { key });
  const old = newPath();
  renameSync(path, old);
  await logCalls(1, { path, key });
  const [first, second] = linesOf(old);
  const record = JSON.parse(first);
  const names = [...Object.keys(record), 'chain', 'rotated', 'problem'];
  const property = fc.asyncProperty(damaged(record, names), async (edited) => {
    const line = JSON.stringify(edited);
    writeFileSync(old, `${line}\n${second}\n`);
    expect((await verifyAuditLog([path, old], { key })).ok).toBe(line === first);
  });
  await fc.assert(property, { ...RUNS, examples: [[{ ...record, time: { toString: 1 } }]] });
});

test('whatever a file holds, it is continued as a sound log or left alone', async () => {
  const [first, second] = linesOf(await logCalls(1));
  const ending = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.string({ unit: fc.constantFrom('\n', '\r', ' ', '\0', '\ufeff', '{"alg":"sha256",') }),
    damaged(JSON.parse(second)).map((record) => JSON.stringify(record)),
  );
  const property = fc.asyncProperty(ending, async (text) => {
    const path = fileOf(`${first}\n${text}`);
    const error = await logCalls(1, { path }).then(
      () => {},
      (thrown) => thrown,
    );
    if (!error) return expect((await verifyAuditLog(path)).ok).toBe(true);
    expect([error.code, readFileSync(path, 'utf8')]).toEqual(['audit-failed', `${first}\n${text}`]);
  });
  await fc.assert(property, RUNS);
});

test('whatever the hidden head file holds, a new log can be written and verifies', async () => {
  const head = { version: 1, chain: 'c', seq: 7, hash: 'a'.repeat(64) };
  const json = fc.oneof(anyValue, damaged(head)).map((value) => JSON.stringify(value));
  const property = fc.asyncProperty(fc.oneof(fc.string(), json), async (text) => {
    const path = newPath();
    writeFileSync(join(dirname(path), `.${basename(path)}.head`), text);
    await logCalls(1, { path });
    expect(await verifyAuditLog(path)).toMatchObject({ ok: true, records: 2 });
  });
  const last = JSON.stringify({ ...head, seq: Number.MAX_SAFE_INTEGER });
  await fc.assert(property, { ...RUNS, examples: [['null'], ['{"version":1}'], [last]] });
});

test('a damaged ticket gives a clear error, and never stands for an approver', async () => {
  const store = mapStore();
  const filter = approvalFilter({ store, tools: [{ name: '*', approvers: 2 }] });
  const { kernel, ran } = shop(callsThenDone(refund('1')), filter);
  const paused = await kernel.chat('Hi', { state: ann });
  const [[name, text]] = store.tickets;
  const ticket = JSON.parse(text);
  const [call] = ticket.calls;
  const withCall = (edited) => ({ ...ticket, calls: [edited] });
  const tickets = fc.oneof(
    anyValue,
    damaged(ticket),
    damaged({ version: 1, caller: call.caller, calls: [[call.id, call.call]] }),
    damaged(call, [...Object.keys(call), 'approvedBy']).map(withCall),
  );
  const decisions = decideAll(paused, { approved: true, by: 'bo' });
  const property = fc.asyncProperty(tickets, async (edited) => {
    // A list of names is what a sound ticket holds.
    const names = edited?.calls?.[0]?.approvedBy;
    fc.pre(!Array.isArray(names) || !names.every((one) => typeof one === 'string'));
    store.tickets.set(name, JSON.stringify(edited));
    const result = await kernel.resume(paused.snapshot, decisions, { state: ann }).catch((e) => e);
    expect(result.status ?? result.code).toMatch(/^(paused|approval-invalid|approval-wrong-user)$/);
    expect(ran).toEqual([]);
  });
  await fc.assert(property, { ...RUNS, examples: [[withCall({ ...call, approvedBy: 'cy' })]] });
});
