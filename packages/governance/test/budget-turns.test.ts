import { expect, test } from '@jest/globals';
import { ChatHistory, Kernel, kernelFunction } from 'kernel-filters';
import { budgetFilter } from 'kernel-filters/governance';

function setup() {
  const kernel = new Kernel();
  kernel.filters.push(budgetFilter({ maxToolCalls: 1 }));
  const history = new ChatHistory();
  const functions = [kernelFunction({ name: 'look', description: 'Looks', execute: () => 'seen' })];
  let count = 0;
  async function look(endsTurn) {
    const call = { id: `call-${count++}`, name: 'look', arguments: '{}' };
    const body = async (run) => (await run.callTool(call)).outcome;
    const { status, value } = await kernel.run(body, { history, functions, endsTurn });
    return status === 'completed' ? value : status;
  }
  return { kernel, history, look };
}

test('the last run of a turn shares its budget, and the next turn has a new one', async () => {
  const { look } = setup();
  const outcomes = [];
  for (const endsTurn of [false, true, false, false, true, true])
    outcomes.push(await look(endsTurn));
  expect(outcomes).toEqual([
    'completed',
    'blocked',
    'completed',
    'blocked',
    'blocked',
    'completed',
  ]);
});

test('a run that spends nothing ends the turn too', async () => {
  const { kernel, history, look } = setup();
  await look(false);
  await kernel.run(() => 'Done.', { history });
  expect(await look(false)).toBe('completed');
});
