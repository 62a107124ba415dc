import {
  type FunctionInvocationContext,
  expectsJson,
  type ModelRequest,
  RichContent,
  runSteps,
  type Steps,
  type TextTransform,
  toJsonData,
} from 'kernel-filters';
import { Evidence } from '../judging/evidence.js';
import type { Frame } from '../tracking/frame.js';
import type { AllowedHosts } from './allowed-hosts.js';
import { JsonScanner } from './json-scanner.js';
import { type LinkRules, Scanner } from './scanner.js';

/** The last text of one kind, and the request that it answered. */
interface Said {
  readonly scanner: Scanner;
  readonly request: number;
}

/** All that one prompt says to the user: its remarks, its reasoning and its value. */
export class Answer {
  removed = 0;
  readonly #context: FunctionInvocationContext;
  readonly #hosts: AllowedHosts;
  readonly #frames: readonly Frame[];
  readonly #said: { text?: Said; reasoning?: Said } = {};
  #requests = 0;
  #isJson = false;

  constructor(context: FunctionInvocationContext, hosts: AllowedHosts, frame: Frame) {
    this.#context = context;
    this.#hosts = hosts;
    this.#frames = [frame, ...frame.around];
  }

  noteRequest(request: ModelRequest): void {
    this.#requests++;
    this.#isJson = expectsJson(request);
  }

  /** A stream shows a turn's messages joined, so a URL could start in one and end in the next. */
  createTransform(isReasoning: boolean): TextTransform {
    const kind = isReasoning ? 'reasoning' : 'text';
    const request = this.#requests;
    const said = this.#said[kind];
    const before = said && (isReasoning || said.request < request) ? said.scanner : undefined;
    const scanner = new Scanner(this.#rules(this.#frames), before);
    const reader = this.#isJson && !isReasoning ? new JsonScanner(scanner) : scanner;
    let separator = before?.hasOpenEnding ? '\n\n' : '';
    let isEmpty = true;
    return {
      push: (piece) => {
        const text = separator + piece;
        separator = '';
        isEmpty = false;
        return runSteps(reader.push(text), this.#context);
      },
      flush: () => {
        if (!isEmpty) this.#said[kind] = { scanner, request };
        return runSteps(reader.push('', true), this.#context);
      },
    };
  }

  /** The value itself if it has no URL to remove, and else a copy as JSON data. */
  *clean(value: unknown, call: Frame | undefined): Steps<unknown> {
    const rules = this.#rules(call ? [call, ...this.#frames] : this.#frames);
    const cleanText = (text: string): Steps<string> => new Scanner(rules).push(text, true);
    if (typeof value === 'string') return yield* cleanText(value);
    if (value instanceof RichContent) {
      const parts = [];
      for (const part of value.parts) {
        parts.push(part.type === 'text' ? { ...part, text: yield* cleanText(part.text) } : part);
      }
      return new RichContent(parts);
    }
    const json = JSON.stringify(toJsonData(value)) ?? '';
    const cleaned = yield* new JsonScanner(new Scanner(rules)).push(json, true);
    return cleaned === json ? value : JSON.parse(cleaned);
  }

  #rules(frames: readonly Frame[]): LinkRules {
    let evidence: Evidence | undefined;
    return {
      hosts: this.#hosts,
      *isTrusted(url) {
        evidence ??= new Evidence(frames);
        yield* evidence.catchUp();
        return yield* evidence.hasTrustedSource(url);
      },
      onRemoved: () => {
        this.removed++;
      },
    };
  }
}
