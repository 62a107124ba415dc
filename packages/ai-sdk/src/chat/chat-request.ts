import { type Content, type ContentPart, isRecord } from 'kernel-filters';

const MAX_ID_LENGTH = 256;
/** A parsed object takes many times the memory of its text, so the limit on bytes is not enough. */
const MAX_VALUES = 2_000_000;

/** A request that is answered with an HTTP error. The browser may read its message. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export interface Question {
  readonly kind: 'question';
  /** The browser sends a question under the same id to edit it, or to have it answered anew. */
  readonly messageId: string;
  readonly content: Content;
}

export interface ApprovalAnswer {
  readonly approved: boolean;
  readonly reason?: string;
}

export interface Answers {
  readonly kind: 'answers';
  readonly byApprovalId: ReadonlyMap<string, ApprovalAnswer>;
}

/** All that is taken from the browser. Earlier messages, tool inputs and tool results are not. */
export interface ChatRequest {
  readonly chatId: string;
  readonly input: Question | Answers;
}

/** Counts the commas and the opening brackets outside strings. */
function hasTooManyValues(json: string): boolean {
  if (json.length <= MAX_VALUES) return false;
  let values = 0;
  let isInString = false;
  for (let at = 0; at < json.length && values <= MAX_VALUES; at++) {
    const character = json[at];
    if (character === '\\') at++;
    else if (character === '"') isInString = !isInString;
    else if (!isInString && (character === ',' || character === '[' || character === '{')) values++;
  }
  return values > MAX_VALUES;
}

async function readJson(request: Request, maxBytes: number): Promise<unknown> {
  // A form on another site cannot send this type, so it cannot act with the user's cookies.
  if (!/^application\/json\b/i.test(request.headers.get('content-type') ?? '')) {
    throw new Refusal(415, 'The content type must be application/json.');
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (request.body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > maxBytes) throw new Refusal(413, `The request is larger than ${maxBytes} bytes.`);
    chunks.push(chunk);
  }
  const json = new TextDecoder().decode(Buffer.concat(chunks));
  if (hasTooManyValues(json))
    throw new Refusal(413, `The request holds over ${MAX_VALUES} values.`);
  try {
    return JSON.parse(json);
  } catch {
    throw new Refusal(400, 'The request is not JSON.');
  }
}

function readId(id: unknown, what: string): string {
  if (typeof id === 'string' && id && id.length <= MAX_ID_LENGTH) return id;
  throw new Refusal(400, `${what} needs an id of 1 to ${MAX_ID_LENGTH} characters.`);
}

function readPart({ type, text, url, mediaType, filename }: Record<string, unknown>): ContentPart {
  if (type === 'text' && typeof text === 'string') return { type, text };
  if (type !== 'file')
    throw new Refusal(400, 'A question can hold only text parts and file parts.');
  if (typeof url !== 'string' || !/^(?:data:[^,]*,|https:\/\/)/.test(url)) {
    throw new Refusal(400, 'A file needs a data: or https: URL.');
  }
  // A browser gives no type for a file whose ending it does not know.
  const fullType = /^data:([^;,]+)/.exec(url)?.[1] ?? (mediaType || 'application/octet-stream');
  if (typeof fullType !== 'string') throw new Refusal(400, "A file's mediaType must be a string.");
  if (/^image\b/i.test(fullType)) return { type: 'image', url };
  const file = { type: 'file' as const, mediaType: fullType, url };
  return typeof filename === 'string' ? { ...file, filename } : file;
}

function readQuestion(id: unknown, given: Record<string, unknown>[]): Question {
  const parts = given.map(readPart).filter((part) => part.type !== 'text' || part.text.trim());
  const [first] = parts;
  if (!first) throw new Refusal(400, 'The question is empty.');
  const content = parts.length === 1 && first.type === 'text' ? first.text : parts;
  return { kind: 'question', messageId: readId(id, 'The message'), content };
}

function readAnswers(parts: Record<string, unknown>[]): Answers {
  const byApprovalId = new Map<string, ApprovalAnswer>();
  for (const { state, approval } of parts) {
    if (state !== 'approval-responded' || !isRecord(approval)) continue;
    const { id, approved, reason } = approval;
    if (typeof approved !== 'boolean') throw new Refusal(400, 'An approval must be true or false.');
    const answer = typeof reason === 'string' ? { approved, reason } : { approved };
    byApprovalId.set(readId(id, 'An approval'), answer);
  }
  return { kind: 'answers', byApprovalId };
}

/** Reads the body that `useChat` sends: `{ id, messages, messageId }`. */
export async function readChatRequest(request: Request, maxBytes: number): Promise<ChatRequest> {
  const body = await readJson(request, maxBytes);
  if (!isRecord(body) || !Array.isArray(body.messages)) {
    throw new Refusal(400, 'The request must be { id, messages }, as useChat sends it.');
  }
  const chatId = readId(body.id, 'The chat');
  const messages = body.messages.filter(isRecord);
  // An approval may be answered in a message that is not the last.
  const named = body.messageId ? messages.find(({ id }) => id === body.messageId) : undefined;
  const { id, role, parts } = named ?? messages.at(-1) ?? {};
  if (!Array.isArray(parts) || !parts.every(isRecord)) {
    throw new Refusal(400, 'The last message needs parts.');
  }
  if (role === 'user') return { chatId, input: readQuestion(id, parts) };
  if (role === 'assistant') return { chatId, input: readAnswers(parts) };
  throw new Refusal(400, 'The last message must be a question, or an answer to an approval.');
}
