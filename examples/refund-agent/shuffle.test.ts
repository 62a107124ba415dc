import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { inBothModes } from '../../packages/core/test/modes.js';
import { newPath, recordsOf } from '../../packages/governance/test/logs.js';
import { eagerModel, REQUEST, refundAgent, refundFilters, STATE } from './agent.js';

const permutations = (items) =>
  items.length < 2
    ? [items]
    : items.flatMap((item, i) =>
        permutations(items.toSpliced(i, 1)).map((rest) => [item, ...rest]),
      );

inBothModes('the refund agent', (mode) => {
  test('the order of its filters does not change the outcome', async () => {
    // Each mode takes half of the 120 orders.
    const orders = permutations([0, 1, 2, 3, 4]).filter(
      (_, i) => i % 2 === Number(mode.isStreaming),
    );
    for (const order of orders) {
      const [path, model, acts] = [newPath(), eagerModel(), []];
      const build = (filters = refundFilters(path)) =>
        refundAgent(
          model,
          order.map((i) => filters[i]),
          (act) => acts.push(act),
        );
      const paused = await mode.chat(build(), REQUEST, { state: STATE });
      expect(paused.pending).toMatchObject([{ arguments: { email: 'ada@example.com' } }]);
      const decisions = { [paused.pending[0].id]: { approved: true, by: 'manager-1' } };
      const result = await mode.resume(build(), paused.snapshot, decisions, { state: STATE });

      expect(result.value).toBe('The receipt went to ada@example.com. I may not delete orders.');
      expect(acts).toEqual(['Refunded 40 for order 7, receipt to ada@example.com']);
      expect(JSON.stringify(model.requests) + readFileSync(path, 'utf8')).not.toContain('ada@');
      expect(recordsOf(path).filter(({ outcome }) => outcome)).toMatchObject([
        { function: 'orders-refund', outcome: 'paused' },
        { function: 'orders-delete', outcome: 'blocked', blockedBy: 'policy' },
        { function: 'chat', outcome: 'paused' },
        { function: 'orders-refund', outcome: 'completed', approvals: [{ by: 'manager-1' }] },
        { function: 'chat', outcome: 'completed' },
      ]);
    }
  }, 120_000);
});
