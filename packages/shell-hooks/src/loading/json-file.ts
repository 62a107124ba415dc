import { readFile, stat } from 'node:fs/promises';
import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { KernelError } from 'kernel-filters';
import { describeSource, type HookSource } from '../handler.js';

const MAX_FILE_BYTES = 10 * 1024 * 1024;

const invalidHooks = (where: string, problem: string): KernelError =>
  new KernelError('invalid-hooks', `${where}: ${problem}`);

export function unreadable(path: string, cause: unknown): KernelError {
  const { code, message } = cause as NodeJS.ErrnoException;
  const problem = code === 'ENOENT' ? 'there is no such file or folder' : message;
  return new KernelError('hooks-not-found', `Cannot read ${path}: ${problem}.`, { cause });
}

class JsonText {
  readonly file: string;
  readonly #lineStarts = [0];

  constructor(file: string, text: string) {
    this.file = file;
    for (const end of text.matchAll(/\r\n?|\n/g)) this.#lineStarts.push(end.index + end[0].length);
  }

  locate(offset: number, path: string): HookSource {
    const starts = this.#lineStarts;
    let [low, high] = [0, starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((starts[middle] as number) <= offset) low = middle;
      else high = middle;
    }
    return { file: this.file, path, line: low + 1, column: offset - (starts[low] as number) + 1 };
  }
}

/** A JSON value that knows where it stands. */
export class JsonNode {
  readonly #text: JsonText;
  readonly #node: Node;
  readonly #path: string;

  constructor(text: JsonText, node: Node, path: string) {
    this.#text = text;
    this.#node = node;
    this.#path = path;
  }

  get type(): Node['type'] {
    return this.#node.type;
  }

  /** `undefined` for an object or an array. */
  get value(): unknown {
    return this.#node.value;
  }

  get source(): HookSource {
    return this.#text.locate(this.#node.offset, this.#path);
  }

  get items(): JsonNode[] {
    const children = this.type === 'array' ? (this.#node.children ?? []) : [];
    return children.map((item, i) => new JsonNode(this.#text, item, `${this.#path}[${i}]`));
  }

  /** A repeated key is listed each time. */
  get entries(): [string, JsonNode][] {
    return this.#properties.map((property) => this.#entry(property));
  }

  /** `null` counts as absent. Of repeated keys the last wins, as in `JSON.parse`. */
  get(key: string): JsonNode | undefined {
    const property = this.#properties.findLast(({ children }) => children?.[0]?.value === key);
    const node = property && this.#entry(property)[1];
    return node?.type === 'null' ? undefined : node;
  }

  error(problem: string): KernelError {
    return invalidHooks(describeSource(this.source), problem);
  }

  get #properties(): Node[] {
    return this.type === 'object' ? (this.#node.children ?? []) : [];
  }

  #entry({ children }: Node): [string, JsonNode] {
    const [name, value] = children as [Node, Node];
    const key = name.value as string;
    const step = /^\w+$/.test(key) ? `${this.#path && '.'}${key}` : `[${JSON.stringify(key)}]`;
    return [key, new JsonNode(this.#text, value, this.#path + step)];
  }
}

async function readText(file: string): Promise<string> {
  const fail = (cause: unknown): never => {
    throw unreadable(file, cause);
  };
  const stats = await stat(file).catch(fail);
  if (!stats.isFile()) throw invalidHooks(file, 'It is not a regular file.');
  if (stats.size > MAX_FILE_BYTES) throw invalidHooks(file, 'It is larger than 10 MiB.');
  const bytes = await readFile(file).catch(fail);
  // Windows PowerShell's `>` writes UTF-16 with this byte order mark.
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw invalidHooks(file, 'It is not UTF-8 text. Save it as UTF-8.');
  }
}

function explain(text: string, { error, offset, length }: ParseError): string {
  const code: string = printParseErrorCode(error);
  if (text.includes('\0')) return 'it holds NUL bytes. Save it as UTF-8';
  if (!text.trim()) return 'the file is empty';
  if (code === 'InvalidCommentToken') return 'JSON has no comments';
  if (code === 'InvalidEscapeCharacter') return 'a backslash in a string must be doubled';
  const found = text.charAt(offset);
  if (/[\]}]/.test(found) && text.slice(0, offset).trimEnd().endsWith(',')) {
    return `remove the comma before this "${found}"`;
  }
  if (/['‘’“”]/.test(found)) return 'strings take straight double quotes';
  if (code === 'InvalidSymbol' && /[^ -~]/.test(found)) {
    return `the character U+${found.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')} does not belong here`;
  }
  if (code === 'InvalidSymbol') {
    return `${JSON.stringify(text.slice(offset, offset + Math.min(length, 20)))} does not belong here`;
  }
  return code.replace(/\B[A-Z]/g, ' $&').toLowerCase();
}

export async function readJsonFile(file: string): Promise<JsonNode> {
  const text = await readText(file);
  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = parseTree(text, errors, { disallowComments: true });
  } catch {
    throw invalidHooks(file, 'Its JSON is nested too deeply.');
  }
  const positions = new JsonText(file, text);
  const [first] = errors;
  if (!first) return new JsonNode(positions, root as Node, '');
  const where = describeSource(positions.locate(first.offset, ''));
  throw invalidHooks(where, `Invalid JSON: ${explain(text, first)}.`);
}
