import { writeFile } from 'node:fs/promises';
import type { TraceNode } from './node.js';
import { terminalTree } from './terminal-tree.js';
import { waterfall } from './waterfall.js';

/** One run, as `traceFilter` saw it. `JSON.stringify` gives its data. */
export class Trace {
  readonly runId: string;
  readonly startedAt: Date;
  readonly root: TraceNode;

  constructor(runId: string, startedAt: Date, root: TraceNode) {
    this.runId = runId;
    this.startedAt = startedAt;
    this.root = root;
  }

  /** A tree for a terminal. */
  toString({ color = false }: { readonly color?: boolean } = {}): string {
    return terminalTree(this.root, color);
  }

  /** A waterfall, as one page without scripts or outside files. */
  toHTML(): string {
    return waterfall(this);
  }

  /** Writes the page. A new file is readable by its owner alone, since it may hold content. */
  save(path: string | URL): Promise<void> {
    return writeFile(path, this.toHTML(), { mode: 0o600 });
  }
}
