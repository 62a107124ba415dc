// A compliance filter of your own. Its test is compliance-filter.test.ts.
import { type Filter, selectFunctions, textOf } from 'kernel-filters';

export interface Restrictions {
  /** Full names of the functions that trade. Each takes a `symbol`. */
  readonly tools: readonly string[];
  /** Ticker symbols that the firm may neither trade nor talk about. */
  readonly symbols: readonly string[];
}

const SYMBOL = /^[A-Z0-9]+$/;

/**
 * Enforces a broker's restricted list: nothing trades a listed symbol, and no answer names one.
 *
 * @example kernel.filters.push(restrictedListFilter({ tools: ['buy'], symbols: ['ACME'] }));
 */
export function restrictedListFilter({ tools, symbols }: Restrictions): Filter {
  const unusable = symbols.find((symbol) => !SYMBOL.test(symbol));
  if (unusable !== undefined) throw new TypeError(`"${unusable}" is not capitals and digits.`);
  const restricted = new Set(symbols);
  const trading = selectFunctions(tools, 'the "tools" of restrictedListFilter');

  const mayTrade = (symbol: unknown): boolean =>
    typeof symbol === 'string' && SYMBOL.test(symbol) && !restricted.has(symbol);
  const namesRestricted = (text: string): boolean =>
    text
      .toUpperCase()
      .split(/[^A-Z0-9]+/)
      .some((word) => restricted.has(word));

  return {
    name: 'restricted-list',

    // This stage sees calls from the model, from templates and from code alike.
    async onFunctionInvocation(context, next) {
      context.allowStreaming();
      trading.check(context); // throws if a name in `tools` matches no function
      if (trading.matches(context.function) && !mayTrade(context.arguments.symbol)) {
        return context.block('That symbol is malformed, or on the restricted list.');
      }
      await next(context);
    },

    // A stream waits for this verdict, so no word of a blocked answer reaches the user.
    async onChatCompletion(context, next) {
      context.holdText();
      await next(context);
      if (context.response && namesRestricted(textOf(context.response.message.content))) {
        context.block('The answer names a restricted security.');
      }
    },
  };
}
