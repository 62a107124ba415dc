import { createHash } from 'node:crypto';
import { demand } from './request-rules.js';
import type { RequestBody, Wire } from './wire-format.js';

export type Embed = (text: string) => ArrayLike<number> | Promise<ArrayLike<number>>;

const DEFAULT_DIMENSIONS = 256;
const MAX_DIMENSIONS = 8192;

/** Texts with the same words get the same unit vector. It knows nothing of meaning. */
function countWords(text: string, dimensions: number): Float32Array {
  const vector = new Float32Array(dimensions);
  for (const word of text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [text]) {
    const slot = createHash('sha256').update(word).digest().readUInt32BE() % dimensions;
    vector[slot] = (vector[slot] as number) + 1;
  }
  const length = Math.hypot(...vector);
  return vector.map((count) => count / length);
}

export async function toEmbeddings(body: RequestBody, embed: Embed | undefined): Promise<Wire> {
  const texts: unknown[] = [body.input].flat();
  const isText = (text: unknown): text is string => typeof text === 'string' && text !== '';
  demand(texts.length > 0 && texts.every(isText), 'input must be text that is not empty.');
  const dimensions = Number(body.dimensions ?? DEFAULT_DIMENSIONS);
  const isSize = Number.isInteger(dimensions) && dimensions > 0 && dimensions <= MAX_DIMENSIONS;
  demand(isSize, `dimensions must be from 1 to ${MAX_DIMENSIONS}.`);
  const data = await Promise.all(
    texts.map(async (text, index) => {
      const vector = Float32Array.from(embed ? await embed(text) : countWords(text, dimensions));
      const isBase64 = body.encoding_format === 'base64';
      const embedding = isBase64 ? Buffer.from(vector.buffer).toString('base64') : [...vector];
      return { object: 'embedding', index, embedding };
    }),
  );
  const usage = { prompt_tokens: texts.length, total_tokens: texts.length };
  return { object: 'list', model: body.model, data, usage };
}
