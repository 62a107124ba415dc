import { createHash } from 'node:crypto';
import { checkOptions, invalidOption, KernelError, MAX_TIMER_MS, optionRule } from 'kernel-filters';

/** What we use of `createClient()` from `redis` 5 or 6, so that its types are not needed. */
export interface RedisClient {
  readonly isReady: boolean;
  sendCommand(args: (string | Buffer)[], options?: never): Promise<unknown>;
  on(event: 'error', listener: (error: unknown) => void): unknown;
}

export interface RedisStoreOptions {
  /** Starts every key. Default `kernel-filters:`. */
  readonly prefix?: string;
  /** How long a command may take before Redis counts as down. Default 1000. */
  readonly timeoutMs?: number;
}

/** The type byte of a bulk string, `$`. */
const AS_BUFFERS = { 36: Buffer };
/** Overrides a mapping that the client's owner may have set. */
const AS_STRINGS = {};

/** One listener serves a client, however many stores use it. */
const lastErrors = new WeakMap<RedisClient, unknown>();

/** Sends commands that settle in bounded time. Every failure is a `store-unavailable` error. */
export class Connection {
  readonly prefix: string;
  readonly #client: RedisClient;
  readonly #timeoutMs: number;

  constructor(client: RedisClient, options: RedisStoreOptions = {}) {
    checkOptions('redisStore', options, {
      prefix: optionRule.string,
      timeoutMs: {
        expected: `a number from 1 to ${MAX_TIMER_MS}`,
        test: (v) => typeof v === 'number' && v >= 1 && v <= MAX_TIMER_MS,
      },
    });
    const { prefix = 'kernel-filters:', timeoutMs = 1000 } = options;
    // Cluster and sentinel clients take routing arguments before the command.
    if (typeof client?.isReady !== 'boolean' || !(client.sendCommand?.length <= 2)) {
      throw invalidOption(
        'redisStore takes a client of the "redis" package: await createClient({ url }).connect(). ' +
          'Cluster, sentinel and ioredis clients do not fit.',
      );
    }
    this.prefix = prefix;
    this.#client = client;
    this.#timeoutMs = timeoutMs;
    if (lastErrors.has(client)) return;
    lastErrors.set(client, undefined);
    // Without a listener, a lost connection would end the process.
    client.on('error', (error) => lastErrors.set(client, error));
  }

  /** `name` is hashed, since it may hold a user's id. */
  key(kind: string, name: string): string {
    return `${this.prefix}${kind}:${createHash('sha256').update(name).digest('base64url')}`;
  }

  /** With `buffers`, the strings of the reply come as `Buffer`s. */
  send(args: (string | Buffer)[], { buffers = false } = {}): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const client = this.#client;
      const fail = (problem: string, cause?: unknown): void =>
        reject(new KernelError('store-unavailable', `Redis ${problem}.`, { cause }));
      // The client would queue the command and run it long after its caller had given up.
      if (!client.isReady) return fail('is not connected', lastErrors.get(client));
      const unsent = new AbortController();
      let isSettled = false;
      const giveUp = (): void => {
        if (isSettled) return;
        fail(`did not answer within ${this.#timeoutMs} ms`);
        unsent.abort();
      };
      const options = {
        abortSignal: unsent.signal,
        typeMapping: buffers ? AS_BUFFERS : AS_STRINGS,
      };
      // If it was this process that stalled, the reply is waiting to be read.
      const timer = setTimeout(() => setImmediate(giveUp), this.#timeoutMs);
      void client
        .sendCommand(args, options as never)
        .then(resolve, (cause: Error) => fail(`failed: ${cause.message}`, cause))
        .finally(() => {
          isSettled = true;
          clearTimeout(timer);
        });
    });
  }

  /** Runs a Lua script atomically. It is sent whole, which keeps a client's commands in order. */
  run(script: string, keys: string[], args: (string | number | Buffer)[]): Promise<unknown> {
    const values = args.map((arg) => (typeof arg === 'number' ? String(arg) : arg));
    return this.send(['EVAL', script, String(keys.length), ...keys, ...values]);
  }
}
