import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { group, hookFile, mixedHooks } from '../lib/hook-files.mjs';
import { clientOptions, MODEL, PROMPT, times } from '../lib/task.mjs';
import { agentFetch } from '../lib/wire.mjs';

const room = () => import('kernel-filters/shell-hooks');

async function shellKernel(execute, model) {
  const { Kernel, kernelFunction } = await import('kernel-filters');
  const { z } = await import('zod');
  const parameters = z.object({ command: z.string() });
  return new Kernel({ model }).addFunction(kernelFunction({ name: 'Bash', parameters, execute }));
}

/** The usual agent run, with its tool turned into a shell whose command lines never repeat. */
function shellFetch() {
  const fetch = agentFetch(5);
  let serial = 0;
  return async (url, request) => {
    const reply = await (await fetch(url, request)).json();
    for (const call of reply.choices[0].message.tool_calls ?? []) {
      const command = `cd src && grep -rn "item ${serial++}" . | head -5`;
      call.function = { name: 'Bash', arguments: JSON.stringify({ command }) };
    }
    return Response.json(reply);
  };
}

const shellAgent = (count) => async () => {
  const { default: OpenAI } = await import('openai');
  const { OpenAIChat } = await import('kernel-filters/openai');
  const client = new OpenAI(clientOptions({ fetch: shellFetch() }));
  let calls = 0;
  const kernel = await shellKernel(() => ++calls, new OpenAIChat({ client, model: MODEL }));
  kernel.autoFunctionInvocationFilters.push(...times(10, () => async (_, next) => await next()));
  if (count > 0) await addIdleHooks(count)(kernel);
  return async () => {
    calls = 0;
    assert.equal((await kernel.chat(PROMPT)).value, 'done');
    assert.equal(calls, 15);
  };
};

const addIdleHooks = (count) => async (kernel) => {
  const { loadHooks, shellHooksFilter } = await room();
  const onReport = () => assert.fail('A hook ran.');
  kernel.filters.push(shellHooksFilter(await loadHooks(hookFile(mixedHooks(count))), { onReport }));
};

const GUARD = 'grep -q "rm -rf" && exit 2; exit 0';

const loading = (count) => async () => {
  const { loadHooks } = await room();
  const file = hookFile(mixedHooks(count));
  return async () => assert.equal((await loadHooks(file)).handlers.length, count);
};

const cpuMs = ({ user, system } = process.cpuUsage()) => (user + system) / 1000;

/** Gives the most CPU that `work` takes between two turns of the event loop. */
const longestHold = (work) => async () => {
  let last = cpuMs();
  let longest = 0;
  const tick = () => {
    longest = Math.max(longest, cpuMs() - last);
    last = cpuMs();
  };
  const timer = setInterval(tick, 1);
  await work();
  tick();
  clearInterval(timer);
  return longest;
};

const largeResult = () =>
  times(75_000, (id) => ({ id, note: 'A "quoted" line of text. '.repeat(4) }));

const hooksOnLargeResult = (count) => async () => {
  const { loadHooks, shellHooksFilter } = await room();
  const result = largeResult();
  const kernel = await shellKernel(() => result);
  const file = hookFile({ PostToolUse: times(count, () => group('Bash', 'wc -c')) });
  const onReport = ({ stdout }) => assert.ok(Number(stdout) > 20e6);
  kernel.filters.push(shellHooksFilter(await loadHooks(file), { onReport }));
  return longestHold(() => kernel.invoke('Bash', { command: 'ls' }));
};

export default [
  {
    name: 'rules',
    title: '5 rounds of 3 Bash calls, whose command lines are parsed and match no rule',
    warmUps: 20,
    contenders: {
      bare: shellAgent(0),
      '100 handlers': shellAgent(100),
      '1,000 handlers': shellAgent(1000),
    },
    targets: [
      { of: '100 handlers', to: 'bare', atMost: 1.1 },
      { of: '1,000 handlers', to: 'bare' },
    ],
  },
  {
    name: 'spawn',
    title: 'One call that one guard matches',
    measure: 'wall',
    warmUps: 3,
    contenders: {
      async 'bare spawn'() {
        // A fork takes longer the larger its process is, so both load the same modules.
        await Promise.all([room(), shellKernel(() => {})]);
        return async () => {
          const child = spawn('bash', ['--norc', '-c', GUARD]);
          child.stdout.resume();
          child.stderr.resume();
          child.stdin.end('{"tool_name":"Bash","tool_input":{"command":"rm -rf x"}}\n');
          assert.equal((await once(child, 'close'))[0], 2);
        };
      },
      async hook() {
        const { loadHooks, shellHooksFilter } = await room();
        const kernel = await shellKernel(() => assert.fail('The tool ran.'));
        const file = hookFile({ PreToolUse: [group('Bash(rm *)', GUARD)] });
        kernel.filters.push(shellHooksFilter(await loadHooks(file)));
        return async () => {
          const { reason } = await kernel.invoke('Bash', { command: 'rm -rf x' });
          assert.equal(reason, 'Blocked by a PreToolUse hook.');
        };
      },
    },
    targets: [{ of: 'hook', to: 'bare spawn', atMost: 1.2 }],
  },
  {
    name: 'large',
    title: 'The longest hold of the event loop while hooks get a result of 10 MB',
    measure: 'own',
    unit: 'ms of CPU',
    warmUps: 2,
    batches: 5,
    contenders: {
      'JSON.stringify'() {
        const result = largeResult();
        return longestHold(() => JSON.stringify(result));
      },
      'one hook': hooksOnLargeResult(1),
      'four hooks': hooksOnLargeResult(4),
    },
    targets: ['one hook', 'four hooks'].map((of) => ({ of, to: 'JSON.stringify', atMost: 3 })),
  },
  {
    name: 'load',
    title: 'Loading a hook file',
    warmUps: 20,
    contenders: { '50 handlers': loading(50), '500 handlers': loading(500) },
    targets: [{ of: '500 handlers', to: '50 handlers', atMost: 10 }],
  },
];
