import { format, parse } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Filter } from 'kernel-filters';
import { type Trace, traceFilter } from 'kernel-filters/observability';
import { hasColor } from '../terminal.js';
import type { Screen } from './screen.js';

export interface TraceFlags {
  readonly trace?: boolean;
  readonly traceHtml?: string;
  readonly traceContent?: boolean;
}

/** Keeps a turn's traces until its answer has been shown. */
export class Traces {
  readonly filters: readonly Filter[];
  readonly #flags: TraceFlags;
  readonly #waiting: Trace[] = [];
  #saved = 0;

  constructor(flags: TraceFlags) {
    const { trace, traceHtml, traceContent: content } = flags;
    const onTrace = (given: Trace): number => this.#waiting.push(given);
    this.#flags = flags;
    this.filters = trace || traceHtml || content ? [traceFilter({ content, onTrace })] : [];
  }

  async flush(screen: Screen): Promise<void> {
    // A cancelled run whose filter hangs gives its trace just after it rejects.
    await setImmediate();
    const { trace: isAsked, traceHtml } = this.#flags;
    for (const trace of this.#waiting.splice(0)) {
      if (isAsked || !traceHtml) {
        process.stderr.write(`\n${trace.toString({ color: hasColor(process.stderr) })}\n`);
      }
      if (!traceHtml) continue;
      const { dir, name, ext } = parse(traceHtml);
      const number = ++this.#saved;
      const path = number === 1 ? traceHtml : format({ dir, name: `${name}-${number}`, ext });
      await trace.save(path);
      screen.note(`The waterfall is in ${path}.`);
    }
  }
}
