import { applyEdits, type Edit, type JSONPath, visit } from 'jsonc-parser';
import { isRecord, type ToolCall, type ToolDefinition } from 'kernel-filters';
import { IS_PLACEHOLDER, mayHoldPlaceholder } from './placeholder.js';
import { type Lookup, Restorer } from './restorer.js';
import type { TextMasker } from './text-masker.js';

function wantsNumber(schema: unknown, [step, ...rest]: JSONPath): boolean {
  if (!isRecord(schema)) return false;
  const { type, anyOf, items, properties } = schema;
  if (step === undefined) {
    const options: unknown[] = Array.isArray(anyOf) ? anyOf : [];
    const types = [type, ...options.map((option) => isRecord(option) && option.type)].flat();
    return !types.includes('string') && (types.includes('number') || types.includes('integer'));
  }
  if (Array.isArray(anyOf)) return anyOf.some((option) => wantsNumber(option, [step, ...rest]));
  return wantsNumber(
    typeof step === 'number' ? items : isRecord(properties) && properties[step],
    rest,
  );
}

/** A model can only write a placeholder as a string, even where the tool takes a number. */
function unquoteNumbers(json: string, schema: unknown, lookUp: Lookup): string {
  const edits: Edit[] = [];
  visit(json, {
    onLiteralValue(literal: unknown, offset, length, _line, _column, path) {
      const [, name, type] = (typeof literal === 'string' && IS_PLACEHOLDER.exec(literal)) || [];
      const content = (type && lookUp(`<${name}>`, type)) ?? '';
      const isExact = /^\d/.test(content) && String(Number(content)) === content;
      if (isExact && wantsNumber(schema, path()))
        edits.push({ offset, length, content: `<${name}>` });
    },
  });
  return applyEdits(json, edits);
}

/**
 * Puts real values into a call's arguments, so that the history is true, and blocks the call unless
 * its tool may have them. The reason names a type only: a placeholder in it would be masked as one
 * that was typed, and reach the model under another number.
 */
export function revealCall(
  call: ToolCall,
  tools: readonly ToolDefinition[],
  lookUp: Lookup,
  { scanner: { rules }, placed }: TextMasker,
): ToolCall {
  const given: unknown = call.arguments ?? '';
  let json = typeof given === 'string' ? given : JSON.stringify(given);
  if (!mayHoldPlaceholder(json)) return call;
  const tool = tools.find(({ name }) => name === call.name);
  const mayHave = rules.revealTo.matches(call.name);
  let reason: string | undefined;
  let hasNumber = false;
  const judge: Lookup = (placeholder, type) => {
    if ((rules.actions.get(type) ?? 'ignore') === 'ignore') return undefined;
    const value = lookUp(placeholder, type);
    hasNumber ||= /^\d+$/.test(value ?? '');
    if (!mayHave && (value === undefined || !IS_PLACEHOLDER.test(value))) {
      reason ??= `Its arguments hold a placeholder of the type ${type}, and it is not in the "revealTo" list of the PII filter.`;
    } else if (value === undefined) {
      reason ??= `Its arguments hold a placeholder of the type ${type} that is unknown or masked for good, so not even a tool in "revealTo" gets its value.`;
    }
    return value;
  };
  const restore = (text: string): string => {
    const restorer = new Restorer(judge, true, placed);
    return restorer.push(text.trim()) + restorer.flush();
  };
  const masked = json;
  json = restore(masked);
  if (json === masked.trim() && !reason) return call;
  if (hasNumber && !reason) json = restore(unquoteNumbers(masked, tool?.parameters, lookUp));

  return { ...call, arguments: json, ...(reason && { blocked: { reason, by: 'pii' } }) };
}
