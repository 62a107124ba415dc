import { invalidOption, type KernelState, type OptionRule, optionRule } from 'kernel-filters';

/** A number, or a function that gives it for each caller, such as by plan. */
export type Amount<State = KernelState> = number | ((state: State) => number);

export const amountRule = (rule: OptionRule): OptionRule =>
  optionRule.anyOf(rule, optionRule.function);

/** Makes the function that reads a caller's amount. It throws for one that breaks the rule. */
export function amountReader(
  title: string,
  amount: Amount,
  rule: OptionRule,
): (state: KernelState) => number {
  if (typeof amount === 'number') return () => amount;
  return (state) => {
    const given = amount(state);
    if (rule.test(given)) return given;
    // An async function's rejection must not end the process.
    Promise.resolve(given).catch(() => {});
    const found = typeof given === 'number' ? given : `a value of type ${typeof given}`;
    throw invalidOption(`The function ${title} must return ${rule.expected}, not ${found}.`);
  };
}
