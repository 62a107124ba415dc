import type { Arguments } from '../contract/function.js';
import { parseExactJson, refuseRounding } from '../data/exact-json.js';
import { isRecord } from '../data/json.js';
import type { ToolCall } from '../data/message.js';
import type { ModelSettings, ToolDefinition } from '../data/model.js';
import { toLegalName } from '../data/names.js';
import { type Validation, validateWith } from '../data/schema.js';
import { textIfAny } from '../data/value-text.js';
import type { Callable } from '../pipeline/callable.js';
import { Progress } from './progress.js';

/** What a request offered to the calls of its response. */
export interface Offer {
  readonly tools: readonly ToolDefinition[];
  /** The filter that took a tool out of the request, by the tool's name. */
  readonly removedBy?: ReadonlyMap<string, string | undefined> | undefined;
  readonly settings: ModelSettings;
  readonly requestIndex: number;
}

/** A model's tool call, once read. */
export interface PlannedCall {
  /** As the response had it: a repaired name must not reach another function. */
  readonly given: ToolCall;
  /** As a history can have it: servers refuse an illegal name or broken JSON. */
  readonly stored: ToolCall;
  readonly arguments: Arguments | undefined;
  /** Why there are no arguments. It completes "The text ...". */
  readonly problem: string | undefined;
  readonly longNumbers: readonly string[];
  /** Its place in the response. */
  readonly index: number;
  readonly progress: Progress;
}

/** A connector may give an object. One without a JSON form becomes text that does not parse. */
function textOfArguments(given: unknown): string {
  const text = textIfAny(given);
  return text === undefined ? '' : text.trim() || '{}';
}

/** The one place where a model's arguments are parsed. */
export function planCall(
  given: ToolCall,
  id: string,
  index: number,
  progress = new Progress(),
): PlannedCall {
  const text = textOfArguments(given.arguments);
  const json = parseExactJson(text);
  const { value, longNumbers = [] } = json.problem === undefined ? json : {};
  const args = isRecord(value) ? value : undefined;
  const problem = args ? undefined : (json.problem ?? 'is not an object');
  const { providerData } = given;
  const bare = { id, name: toLegalName(given.name), arguments: args ? text : '{}' };
  const stored = providerData ? { ...bare, providerData } : bare;
  return { given, stored, arguments: args, problem, longNumbers, index, progress };
}

/** Nine letters and digits suit every server. */
const newId = (): string => crypto.randomUUID().replaceAll('-', '').slice(0, 9);

/** Each call keeps its id, unless that is missing or among the `used` ones, which it then joins. */
export function planCalls(
  calls: readonly ToolCall[],
  used: Set<string | undefined>,
): PlannedCall[] {
  return calls.map((call, index) => {
    const isFree = typeof call.id === 'string' && call.id !== '' && !used.has(call.id);
    const id = isFree ? call.id : newId();
    used.add(id);
    return planCall(call, id, index);
  });
}

/** Without a schema, a model's arguments reach a function only where its definition names them. */
function pickNamed(fn: Callable, args: Arguments): Validation<Arguments> {
  const { properties, required = [] } = fn.jsonSchema as {
    properties: object;
    required?: string[];
  };
  const missing = required.filter((key) => !Object.hasOwn(args, key));
  if (missing.length > 0)
    return { issues: missing.map((key) => ({ path: [key], message: 'missing' })) };
  const named = Object.entries(args).filter(([key]) => Object.hasOwn(properties, key));
  return { value: Object.fromEntries(named) };
}

export function validateCall(
  fn: Callable,
  call: PlannedCall,
): Validation<Arguments> | Promise<Validation<Arguments>> {
  const args = call.arguments as Arguments;
  const validation = fn.schema ? validateWith(fn.schema, args) : pickNamed(fn, args);
  return 'then' in validation
    ? validation.then((done) => refuseRounding(done, call.stored.arguments, call.longNumbers))
    : refuseRounding(validation, call.stored.arguments, call.longNumbers);
}
