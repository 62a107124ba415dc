import { isRecord } from 'kernel-filters';
import type { Wire } from './wire-format.js';

const NAME = /^[a-zA-Z0-9_-]{1,64}$/;
const HALF_CHARACTER = /\p{Surrogate}/u;
const NO_IMAGE = /^data:(?!image\/)\w+\//;
const BASE64_URL = /^data:[^,]+;base64,/;

/** Refuses the request as a real server would, unless the condition holds. */
export function demand(condition: unknown, message: string, status = 400): asserts condition {
  if (!condition) throw Object.assign(new Error(message), { status });
}

export function listAt(value: unknown, at: string): Wire[] {
  const isList = Array.isArray(value) && value.length > 0 && value.every(isRecord);
  demand(isList, `${at} must be an array of at least one object.`);
  return value as Wire[];
}

export function checkName(name: unknown, at: string): void {
  demand(typeof name === 'string' && NAME.test(name), `${at} must match ${NAME.source}.`);
}

function checkAttachment(part: Wire, at: string): void {
  const image = isRecord(part.image_url) ? part.image_url.url : part.image_url;
  demand(!NO_IMAGE.test(String(image)), `${at} holds an image whose data is of another type.`);
  const file = part.type === 'file' ? part.file : part.type === 'input_file' && part;
  if (!isRecord(file) || file.file_id || file.file_url) return;
  demand(file.filename, `${at} holds a file without a filename.`);
  demand(BASE64_URL.test(String(file.file_data)), `${at} needs a base64 data: URL as file_data.`);
  const isTaken =
    part.type === 'input_file' || String(file.file_data).startsWith('data:application/pdf');
  demand(isTaken, `${at} holds a file that is no PDF.`);
}

/** Content is a string, or parts of the types that its role allows. */
export function checkContent(content: unknown, types: readonly string[], at: string): void {
  if (typeof content === 'string') return;
  demand(content != null, `${at} is required.`);
  for (const part of listAt(content, at)) {
    demand(types.includes(part.type as string), `${at} takes only parts of: ${types.join(', ')}.`);
    checkAttachment(part, at);
  }
}

/** A JSON escape can spell half a character, which servers cannot turn into UTF-8. */
export function checkWellFormed(value: unknown): void {
  if (typeof value === 'object' && value !== null) Object.values(value).forEach(checkWellFormed);
  else if (typeof value === 'string') {
    demand(!HALF_CHARACTER.test(value), 'The body holds half of a surrogate pair.');
  }
}

function isJson(text: unknown): boolean {
  try {
    JSON.parse(text as string);
    return typeof text === 'string';
  } catch {
    return false;
  }
}

/** The calls that still wait for their result. */
export class OpenCalls {
  readonly #ids = new Set<unknown>();
  readonly #maxIdLength: number;

  constructor(maxIdLength: number) {
    this.#maxIdLength = maxIdLength;
  }

  open(id: unknown, call: unknown, at: string): void {
    const fits = typeof id === 'string' && id !== '' && id.length <= this.#maxIdLength;
    demand(fits, `${at} needs a call id of 1 to ${this.#maxIdLength} characters.`);
    demand(!this.#ids.has(id), `${at} repeats the call id "${id}".`);
    demand(isRecord(call), `${at} needs a function.`);
    checkName(call.name, `The name in ${at}`);
    demand(isJson(call.arguments), `The arguments in ${at} must be JSON text.`);
    this.#ids.add(id);
  }

  answer(id: unknown, at: string): void {
    demand(
      this.#ids.delete(id),
      `${at} is a result for "${String(id)}", but no such call is open.`,
    );
  }

  demandNone(): void {
    const ids = [...this.#ids].join(', ');
    demand(!ids, `Each tool call needs its result straight after it. Missing: ${ids}.`);
  }
}
