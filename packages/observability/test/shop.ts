import { Kernel, kernelFunction } from 'kernel-filters';
import { scriptedModel } from 'kernel-filters/testing';
import { z } from 'zod';

export const SECRET = 'hunter2';
export const REFUND = {
  toolCalls: [{ name: 'orders-refund', arguments: { id: SECRET }, id: 'c1' }],
};

/** Every text in its default run holds `SECRET`. */
export function shop(filters, { script = [REFUND, `Refunded ${SECRET}.`], execute } = {}) {
  const model = scriptedModel(script);
  const refund = kernelFunction({
    name: 'refund',
    description: 'Refund an order',
    parameters: z.object({ id: z.string() }),
    execute: execute ?? (({ id }) => ({ refunded: id })),
  });
  return Object.assign(new Kernel({ model, filters }).addPlugin('orders', [refund]), { model });
}

export const fail = (error) => () => {
  throw error;
};

/** Tries the backup model when the first one fails. */
export const fallBackTo = (backup) => ({
  name: 'fallback',
  async onChatCompletion(context, next) {
    context.allowStreaming();
    try {
      await next();
    } catch {
      context.model = backup;
      await next();
    }
  },
});
