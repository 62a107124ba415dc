// A compliance filter of your own. Its test is compliance-filter.test.ts.
import { type Filter, textOf } from 'kernel-filters';

export interface Restrictions {
  /** Ticker symbols that the firm may neither trade nor talk about. */
  readonly symbols: readonly string[];
}

/**
 * Enforces a broker's restricted list: no function runs on a listed symbol, and no answer names one.
 *
 * @example kernel.filters.push(restrictedListFilter({ symbols: ['ACME'] }));
 */
export function restrictedListFilter({ symbols }: Restrictions): Filter {
  const restricted = new Set(symbols.map((symbol) => symbol.toUpperCase()));
  const isRestricted = (text: string): boolean =>
    text
      .toUpperCase()
      .split(/[^A-Z0-9]+/)
      .some((word) => restricted.has(word));
  const unusable = [...restricted].find((symbol) => !/^[A-Z0-9]+$/.test(symbol));
  if (unusable !== undefined) throw new TypeError(`"${unusable}" is not letters and digits.`);

  return {
    name: 'restricted-list',

    // This stage sees calls from the model, from templates and from code alike.
    async onFunctionInvocation(context, next) {
      context.allowStreaming();
      const { symbol } = context.arguments;
      if (typeof symbol === 'string' && isRestricted(symbol)) {
        return context.block('That security is on the restricted list.');
      }
      await next(context);
    },

    // A stream waits for this verdict, so no word of a blocked answer reaches the user.
    async onChatCompletion(context, next) {
      context.holdText();
      await next(context);
      if (context.response && isRestricted(textOf(context.response.message.content))) {
        context.block('The answer names a restricted security.');
      }
    },
  };
}
