import { hash } from 'node:crypto';
import { checkOptions, KernelError, MAX_TIMER_MS, optionRule } from 'kernel-filters';
import {
  type Command,
  checkClient,
  isConnected,
  type RedisClient,
  sendToMaster,
} from './client.js';

export interface RedisStoreOptions {
  /** Starts every key. Default `kernel-filters:`. */
  readonly prefix?: string;
  /** How long a command may take before Redis counts as down. Default 1000. */
  readonly timeoutMs?: number;
}

const RULES = {
  prefix: optionRule.string,
  timeoutMs: optionRule.where(
    `a number from 1 to ${MAX_TIMER_MS}`,
    (value) => typeof value === 'number' && value >= 1 && value <= MAX_TIMER_MS,
  ),
};

/** Starts a script that needs `now`, in milliseconds by Redis's clock, which all processes share. */
export const WITH_NOW = `
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)`;

/** The type byte of a bulk string, `$`. */
const AS_BUFFERS = { 36: Buffer };
/** Overrides a mapping that the client's owner may have set. */
const AS_STRINGS = {};

/** One listener serves a client, however many stores use it. */
const lastErrors = new WeakMap<RedisClient, unknown>();

/**
 * Sends commands that settle in bounded time. Every failure is a `store-unavailable` error.
 * A sentinel client sends a command again when its connection drops, so a command may run twice.
 */
export class Connection {
  readonly prefix: string;
  readonly #client: RedisClient;
  readonly #timeoutMs: number;

  /** `owner` is the public function that errors name. */
  constructor(owner: string, client: RedisClient, options: RedisStoreOptions = {}) {
    checkOptions(owner, options, RULES);
    checkClient(owner, client);
    this.prefix = options.prefix ?? 'kernel-filters:';
    this.#client = client;
    this.#timeoutMs = options.timeoutMs ?? 1000;
    if (lastErrors.has(client)) return;
    lastErrors.set(client, undefined);
    // Without a listener, a lost connection would end the process.
    client.on('error', (error) => lastErrors.set(client, error));
  }

  /** `name` is hashed, since it may hold a user's id. */
  key(kind: string, name: string): string {
    return `${this.prefix}${kind}:${hash('sha256', name, 'base64url')}`;
  }

  /** Sends a command on one key. With `buffers`, the strings of the reply come as `Buffer`s. */
  send(
    command: [name: string, key: string, ...args: Command],
    { buffers = false } = {},
  ): Promise<unknown> {
    return this.#sendInTime(command[1], command, buffers ? AS_BUFFERS : AS_STRINGS);
  }

  /**
   * Runs a Lua script atomically. It is sent whole, which keeps a client's commands in order.
   * A cluster refuses several keys unless they have the same `{hash tag}`.
   */
  run(
    script: string,
    keys: [string, ...string[]],
    args: (string | number | Buffer)[],
  ): Promise<unknown> {
    const values = args.map((arg) => (typeof arg === 'number' ? String(arg) : arg));
    const command = ['EVAL', script, String(keys.length), ...keys, ...values];
    return this.#sendInTime(keys[0], command, AS_STRINGS);
  }

  #sendInTime(key: string, command: Command, typeMapping: object): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const client = this.#client;
      const fail = (problem: string, cause?: unknown): void =>
        reject(new KernelError('store-unavailable', `Redis ${problem}.`, { cause }));
      // The client would queue the command and run it long after its caller had given up.
      if (!isConnected(client)) return fail('is not connected', lastErrors.get(client));
      const unsent = new AbortController();
      let isSettled = false;
      const giveUp = (): void => {
        if (isSettled) return;
        fail(`did not answer within ${this.#timeoutMs} ms`);
        unsent.abort();
      };
      // If it was this process that stalled, the reply is waiting to be read.
      const timer = setTimeout(() => setImmediate(giveUp), this.#timeoutMs);
      void sendToMaster(client, key, command, { abortSignal: unsent.signal, typeMapping })
        .then(resolve, (cause: Error) => fail(`failed: ${cause.message}`, cause))
        .finally(() => {
          isSettled = true;
          clearTimeout(timer);
        });
    });
  }
}
