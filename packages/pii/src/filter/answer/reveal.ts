import type { ToolCall, ToolDefinition } from 'kernel-filters';
import { isJson } from '../json-reader.js';
import type { RevealRule } from '../options.js';
import type { TextMasker } from '../request/text-masker.js';
import { unquoteNumbers } from './numbers.js';
import { Restorer } from './restorer.js';
import type { SentValues } from './sent-values.js';
import type { Mention } from './spellings.js';

/** Some connectors give arguments that are already parsed. */
function argumentText({ arguments: given }: ToolCall): string {
  if (typeof given === 'string') return given.trim();
  try {
    return JSON.stringify(given ?? {});
  } catch {
    return '';
  }
}

/** What one call asks for that its tool may not have. No reason quotes a placeholder or a value. */
class Verdict {
  readonly #rules: readonly RevealRule[];
  readonly #values: SentValues;
  readonly #refused = new Set<string>();
  #needsUrls = false;
  #lost: string | undefined;

  constructor(rules: readonly RevealRule[], values: SentValues) {
    this.#rules = rules;
    this.#values = values;
  }

  allows({ name, type }: Mention, isInUrl: boolean): boolean {
    if (this.#values.get(name)?.value === undefined) {
      this.#lost ??= type;
      return false;
    }
    const isAllowed = this.#rules.some(
      ({ types, inUrls }) => (types?.includes(type) ?? true) && (inUrls || !isInUrl),
    );
    if (!isAllowed) this.#refused.add(type);
    if (!isAllowed && isInUrl) this.#needsUrls = true;
    return isAllowed;
  }

  /** The entry of `revealTo` that would let the call through. */
  entryFor(tool: ToolDefinition | undefined): string | undefined {
    if (!tool || this.#lost || this.#refused.size === 0) return undefined;
    const types = [...this.#refused].map((type) => `'${type}'`).join(', ');
    return `{ name: '${tool.name}', types: [${types}]${this.#needsUrls ? ', inUrls: true' : ''} }`;
  }

  get reason(): string | undefined {
    if (this.#lost) {
      return `Its arguments hold a placeholder of the type ${this.#lost} that is unknown or masked for good, so not even a tool in "revealTo" gets its value.`;
    }
    if (this.#refused.size === 0) return undefined;
    const where = this.#needsUrls ? ' inside a URL' : '';
    return `Its arguments hold a placeholder of the type ${[...this.#refused].join(' and ')}${where}, which "revealTo" of the PII filter does not give it.`;
  }
}

const MAX_WARNINGS = 100;
const warned = new Set<string>();

/** The model reads a blocked call's reason and goes on, so the developer might never see it. */
function warnOnce(tool: string, entry: string): void {
  if (warned.has(entry) || warned.size >= MAX_WARNINGS) return;
  warned.add(entry);
  const caution = entry.includes('inUrls')
    ? ' The model chose that URL, so this may be an attempt to leak them. Set "inUrls" only if the tool checks the host.'
    : '';
  process.emitWarning(
    `piiFilter blocked a call of "${tool}". If it should get these values, add ${entry} to "revealTo".${caution}`,
    { code: 'KERNEL_FILTERS_PII_NOT_REVEALED' },
  );
}

/** Puts real values into a call's arguments. A call that may not have them all gets none, and is blocked. */
export function revealCall(
  call: ToolCall,
  tools: readonly ToolDefinition[],
  values: SentValues,
  masker: TextMasker,
): ToolCall {
  const json = argumentText(call);
  // The kernel sends arguments that are not JSON back to the model.
  if (values.spellings.find(json, 0, true).length === 0 || !isJson(json)) return call;
  const tool = tools.find(({ name }) => name === call.name);
  const verdict = new Verdict(
    masker.scanner.rules.revealTo.filter((rule) => rule.tools.matches(call.name)),
    values,
  );
  const allows = (mention: Mention, isInUrl: boolean): boolean =>
    !masker.maskedOutside?.get(mention.name) && verdict.allows(mention, isInUrl);
  const restorer = new Restorer(values, { isJson: true, masker, allows });
  const revealed = restorer.flush(unquoteNumbers(json, tool?.parameters, values));
  if (!verdict.reason) return revealed === json ? call : { ...call, arguments: revealed };
  const entry = verdict.entryFor(tool);
  if (entry) warnOnce(call.name, entry);
  const reason = entry ? `${verdict.reason} The developer can add ${entry}.` : verdict.reason;
  return { ...call, blocked: call.blocked ?? { reason, by: 'pii' } };
}
