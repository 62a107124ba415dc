// Usage: npm run stress -- [--runs 100000] [--parallel 1000] [--seed 1]
import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { getEventListeners, once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { ChatHistory, type KernelResult, ModelError, textOf } from 'kernel-filters';
import { verifyAuditLog } from 'kernel-filters/governance';
import { type RunState, stressKernel } from './kernel.js';
import { seeded } from './seeded.js';

const option = (value: string) => ({ type: 'string', default: value }) as const;
const { values } = parseArgs({
  options: { runs: option('100000'), parallel: option('1000'), seed: option('1') },
});
const [runs, parallel, seed] = [values.runs, values.parallel, values.seed].map(Number) as [
  number,
  number,
  number,
];

/** The heap settles 10 to 14 MB above its start, after 3,000 runs as after 100,000. */
const HEAP_SLACK_MB = 20;
/** Longer than fetch keeps an idle connection to this server. */
const SETTLE_LIMIT_MS = 90_000;

const violations: unknown[] = [];
const violate = (error: unknown): void => void violations.push(error);
process.on('unhandledRejection', violate).on('warning', violate);

const server = fork(new URL('server.ts', import.meta.url), [String(seed)], {
  execArgv: ['--import', 'tsx'],
});
const [baseURL] = (await once(server, 'message')) as [string];
const folder = mkdtempSync(join(tmpdir(), 'stress-'));
const auditPath = join(folder, 'audit.jsonl');
const kernel = stressKernel(baseURL, auditPath, violate);
const random = seeded(seed);
/** Most runs share one signal that never aborts, as a server's runs share its shutdown signal. */
const shutdown = new AbortController().signal;
const endings: Record<string, number> = {};

function checkHistory(history: ChatHistory, { run, address, ran }: RunState): void {
  const stored = JSON.stringify(history);
  ChatHistory.fromJSON(JSON.parse(stored));
  for (const found of stored.match(/run-\d+/g) ?? []) assert.equal(found, run);
  for (const found of stored.match(/\w+@example\.com/g) ?? []) assert.equal(found, address);
  for (const id of ran.values()) {
    const result = history.messages.find(({ toolCallId }) => toolCallId === id);
    assert.ok(
      result && !textOf(result.content).includes('did not run'),
      'a tool that ran is off the record',
    );
  }
}

async function oneRun(n: number): Promise<string> {
  const controller = new AbortController();
  const abort = (): void => controller.abort(new Error('aborted'));
  const luck = random();
  const timer = luck < 0.05 ? setTimeout(abort, random() * 1500) : undefined;
  const onTool = luck >= 0.05 && luck < 0.08 ? abort : () => {};
  const leaves = luck >= 0.08 && luck < 0.12;
  const state = {
    user: `user ${n % 500}`,
    run: `run-${n}`,
    address: `a${n}@example.com`,
    ran: new Map(),
    onTool,
  };
  const history = new ChatHistory();
  const options = {
    history,
    state,
    signal: luck < 0.08 ? controller.signal : shutdown,
    concurrency: 1 + (n % 2),
  };
  const message = `Mail ${state.run} to ${state.address}`;
  try {
    let result: KernelResult;
    if (leaves || random() < 0.5) {
      const stream = kernel.chatStream(message, options);
      let text = '';
      for await (const event of stream) {
        if (leaves && random() < 0.2) break;
        if (event.type === 'text') text += event.text;
      }
      result = await stream.result;
      if (!leaves) assert.equal(text, result.value ?? '');
    } else {
      result = await kernel.chat(message, options);
    }
    assert.equal(result.value, `Sent ${state.run} to ${state.address} just now.`);
    assert.equal(state.ran.size, 4);
    return result.status;
  } catch (error) {
    if (error === controller.signal.reason) return 'aborted';
    if (leaves && (error as Error).name === 'AbortError') return 'left the stream';
    if (error instanceof ModelError && error.retryable) return `failed: ${error.code}`;
    throw error;
  } finally {
    clearTimeout(timer);
    checkHistory(history, state);
  }
}

async function load(count: number): Promise<void> {
  let next = 0;
  const worker = async (): Promise<void> => {
    while (next < count && violations.length === 0) {
      const ending = await oneRun(next++).catch((error: unknown) => (violate(error), 'violation'));
      endings[ending] = (endings[ending] ?? 0) + 1;
    }
  };
  await Promise.all(Array.from({ length: parallel }, worker));
}

/** Idle keep-alive sockets hold no process open, so they are not among the active handles. */
async function atRest() {
  const deadline = Date.now() + SETTLE_LIMIT_MS;
  let openRequests: number;
  do {
    await sleep(300);
    server.send('pending');
    [openRequests] = (await once(server, 'message')) as [number];
    (globalThis.gc as () => void)();
  } while (openRequests > 0 && Date.now() < deadline);
  await sleep(1500);
  (globalThis.gc as () => void)();
  return {
    heapMb: Math.round(process.memoryUsage().heapUsed / 1e5) / 10,
    openRequests,
    listeners: getEventListeners(shutdown, 'abort').length,
    handles: process.getActiveResourcesInfo().sort(),
  };
}

try {
  await load(3 * parallel);
  const before = await atRest();
  for (const key of Object.keys(endings)) delete endings[key];
  const start = performance.now();
  await load(runs);
  const seconds = Math.round((performance.now() - start) / 1000);
  const after = await atRest();
  const audit = await verifyAuditLog(auditPath);
  console.log({ runs, parallel, seed, seconds, endings, before, after, audit });
  assert.deepEqual(violations.slice(0, 3), []);
  assert.ok((endings.completed ?? 0) > runs / 2, 'most runs complete');
  assert.ok(after.heapMb < before.heapMb + HEAP_SLACK_MB, 'the heap returns to where it began');
  assert.deepEqual({ ...after, heapMb: 0 }, { ...before, heapMb: 0, openRequests: 0 });
  assert.ok(
    audit.ok && !readdirSync(folder).some((name) => name.endsWith('.lock')),
    'the audit log is whole, and unlocked',
  );
} finally {
  server.disconnect();
  rmSync(folder, { recursive: true });
}
