import { existsSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { ChatHistory, Kernel, kernelFunction, RichContent, textOf } from 'kernel-filters';
import { runHooks, shellHooksFilter } from 'kernel-filters/shell-hooks';
import { z } from 'zod';
import { agent, always, bash, project, RECORD } from './project.js';

const ID = '1390218847561203713';

/** A hook that hands its input back as JavaScript reads it, with one more argument. */
const ECHO = `node -p 'JSON.stringify({ updatedInput: { ...JSON.parse(fs.readFileSync(0)).tool_input, seen: true } })'`;

async function invoke(hooks, args, { name = 'act', options, ...definition } = {}) {
  const folder = project({ 'hooks.json': { hooks } });
  const kernel = new Kernel({ filters: [shellHooksFilter(await folder.load(), options)] });
  kernel.addFunction(kernelFunction({ name, execute: (given) => given, ...definition }));
  return { ...folder, ...(await kernel.invoke(name, args)) };
}

describe('values between a tool and a hook', () => {
  test.each([`{"updatedInput":{"id":${ID}}}`, `{"modifiedArgs":"{\\"id\\":${ID}}"}`])(
    'a long id in %s arrives whole, or the call is denied',
    async (output) => {
      const run = (id, given: unknown = '1') =>
        invoke(
          { PreToolUse: always(`echo '${output}'`) },
          { id: given },
          { parameters: z.object({ id }) },
        );
      expect((await run(z.coerce.string())).value).toEqual({ id: ID });
      expect((await run(z.string().transform(BigInt))).value).toEqual({ id: BigInt(ID) });
      expect((await run(z.number(), 1)).status).toBe('blocked');
    },
  );

  test('a long id in a replaced result keeps its digits', async () => {
    const hooks = { PostToolUse: always(`echo '{"updatedToolOutput":{"id":${ID}}}'`) };
    expect((await invoke(hooks, {})).value).toEqual({ id: ID });
  });

  test('a hook reads maps, sets and bigints at any depth', async () => {
    const args = { order: { id: BigInt(ID), stock: new Map([['tea', new Set([4])]]) } };
    const { payloads } = await invoke({ PostToolUse: always(RECORD) }, args);
    const data = { order: { id: ID, stock: { tea: [4] } } };
    expect(payloads()).toMatchObject([{ tool_input: data, tool_response: data }]);
  });

  test('a hook judges arguments that have a cycle', async () => {
    const node = { name: 'a' };
    Object.assign(node, { self: node });
    const { payloads } = await invoke({ PreToolUse: always(`${RECORD}; exit 2`) }, { node });
    expect(payloads()[0].tool_input.node.name).toBe('a');
  });

  test('what a hook only hands back reaches the tool as it was', async () => {
    const args = { id: BigInt(ID), at: new Date(0), file_path: 'a.txt' };
    const { value } = await invoke({ PreToolUse: always(ECHO) }, args, { name: 'Edit' });
    expect(value).toEqual({ ...args, seen: true });
  });

  test('a large result reaches each hook whole, in the form of its host', async () => {
    const rows = Array.from({ length: 20_000 }, (_, id) => ({ id, note: 'a "b"\né' }));
    const hooks = {
      PostToolUse: always('cat > first', 'cat > second'),
      postToolUse: [{ bash: 'cat > third' }],
    };
    const { payloads } = await invoke(hooks, {}, { execute: () => rows });
    const text = JSON.stringify(rows);
    for (const file of ['first', 'second']) {
      const [{ tool_response, tool_result }] = payloads(file);
      expect([JSON.stringify(tool_response), tool_result.text_result_for_llm]).toEqual([
        text,
        text,
      ]);
    }
    expect(payloads('third')[0].toolResult.textResultForLlm).toBe(text);
  });

  test('a file that a hook hands back is still a file', async () => {
    const url = 'data:application/pdf;base64,AAAA';
    const content = new RichContent([
      { type: 'file', mediaType: 'application/pdf', url, filename: 'a.pdf' },
    ]);
    const hook = `node -p 'JSON.stringify({ updatedToolOutput: JSON.parse(fs.readFileSync(0)).tool_response })'`;
    const { value } = await invoke({ PostToolUse: always(hook) }, {}, { execute: () => content });
    expect(value).toEqual(content);
  });
});

describe('the path of a file tool is absolute in the payload', () => {
  const hooks = { PreToolUse: always(RECORD), PostToolUse: always(RECORD) };

  test.each(['Read', 'Write', 'Edit'])('for %s', async (name) => {
    const { payloads, path, value } = await invoke(
      hooks,
      { file_path: 'a/../secrets/key' },
      { name },
    );
    const paths = payloads().map(({ tool_input }) => tool_input.file_path);
    expect(paths).toEqual([path('secrets/key'), path('secrets/key')]);
    expect(value).toEqual({ file_path: 'a/../secrets/key' });
  });

  test('under an alias, and in a trial', async () => {
    const toolAliases = { act: { name: 'Read', arguments: { file: 'file_path' } } };
    const { payloads, path, load } = await invoke(
      hooks,
      { file: 'k' },
      { options: { toolAliases } },
    );
    await runHooks(await load(), 'PreToolUse', { tool: 'Read', input: { file_path: 'k' } });
    expect(payloads().map(({ tool_input }) => tool_input.file_path)).toEqual(
      Array(3).fill(path('k')),
    );
  });

  test('and no other tool has its arguments changed', async () => {
    const { payloads } = await invoke(hooks, { file_path: 'in/the/repository' });
    expect(payloads()[0].tool_input.file_path).toBe('in/the/repository');
  });
});

describe('CLAUDE_ENV_FILE', () => {
  test("what SessionStart hooks export reaches later hooks and the session's env", async () => {
    const { session, lines, reports } = await agent(
      {
        SessionStart: always(
          `echo 'export STAGE="a b"' >> "$CLAUDE_ENV_FILE"; echo "$CLAUDE_ENV_FILE" > where`,
          `echo 'export PATH="$PATH:/extra"' >> "$CLAUDE_ENV_FILE"`,
        ),
        PreToolUse: always('echo "$STAGE/${CLAUDE_ENV_FILE-unset}" > log'),
      },
      [bash('ls'), 'Done'],
    );
    await session.chat('Go');
    expect(session.env).toEqual({ STAGE: 'a b', PATH: `${process.env.PATH}:/extra` });
    expect(lines('log')).toEqual(['a b/unset']);
    expect(reports.filter(({ fault }) => fault)).toEqual([]);
    expect(existsSync(lines('where')[0])).toBe(false);
  });

  test('an async hook can still append to it', async () => {
    const command = 'sleep 0.1; echo A=1 >> "$CLAUDE_ENV_FILE" && echo "$CLAUDE_ENV_FILE" > where';
    const { session, lines } = await agent({ SessionStart: always({ command, async: true }) }, []);
    await session.close();
    expect(lines('where').map((file) => existsSync(file))).toEqual([false]);
  });
});

test('at most 64 async hooks run at once, and none is lost', async () => {
  const command = 'echo + >> log; sleep 0.7; echo - >> log';
  const folder = project({
    'hooks.json': { hooks: { PostToolUse: always({ command, async: true }) } },
  });
  const filter = shellHooksFilter(await folder.load());
  const kernel = new Kernel({ filters: [filter] });
  const act = kernelFunction({ name: 'act', execute() {} });
  await Promise.all(Array.from({ length: 80 }, () => kernel.invoke(act)));
  await filter.settled();
  const marks = folder.lines('log');
  expect(marks).toHaveLength(160);
  expect(marks.indexOf('-')).toBeLessThanOrEqual(64);
});

test("no hook's context becomes a system message in the middle of a conversation", async () => {
  const history = new ChatHistory();
  history.addUserMessage('Earlier');
  history.addAssistantMessage('Yes');
  const events = { SessionStart: always('echo start'), UserPromptSubmit: always('echo note') };
  const { session, model } = await agent(events, ['One', 'Two'], { history });
  await session.chat('First');
  await session.chat('Second');
  expect(
    model.requests[1].messages.map(({ role, content }) => `${role}: ${textOf(content)}`),
  ).toEqual([
    'system: start',
    'user: Earlier',
    'assistant: Yes',
    'user: note',
    'user: First',
    'assistant: One',
    'user: note',
    'user: Second',
  ]);
});
