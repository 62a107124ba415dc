import {
  type KernelResult,
  type StreamEvent,
  type ToolResultEvent,
  valueToText,
} from 'kernel-filters';
import { paint, print, type Style, safeJson, safeLine, safeText } from '../terminal.js';
import { hasTerminal } from './keyboard.js';

/** Shows turns: answers on stdout, and everything else on stderr. */
export class Screen {
  readonly #isJson: boolean;
  #isMidLine = false;
  #toolCalls = new Map<string, Omit<ToolResultEvent, 'type'>>();

  constructor(isJson: boolean) {
    this.#isJson = isJson;
  }

  beginTurn(): void {
    this.#toolCalls = new Map();
  }

  show(event: StreamEvent): void {
    if (event.type === 'text') return this.#text(event.text);
    if (event.type === 'tool-call') return this.endLine();
    if (event.type !== 'tool-result') return;
    const { id, name, outcome } = event;
    this.#toolCalls.set(id, { id, name, outcome });
    if (this.#isJson || outcome === 'paused') return;
    this.note(`[${name}: ${outcome}]`, outcome === 'completed' ? 'dim' : 'yellow');
  }

  endTurn(result: KernelResult): void {
    if (this.#isJson) {
      // A snapshot holds the whole conversation, and this command cannot resume one.
      const toolCalls = [...this.#toolCalls.values()];
      return print(safeJson({ ...result, snapshot: undefined, toolCalls }));
    }
    this.endLine();
    const { status, finishReason } = result;
    if (status === 'terminated') this.#text(valueToText(result.value));
    if (status === 'blocked') {
      this.note(`Blocked by ${result.blockedBy}: ${result.reason}`, 'yellow');
    }
    if (status === 'round-limit') this.note('The limit on tool rounds was reached.', 'yellow');
    if (status === 'paused') {
      const names = result.pending.map(({ name }) => name).join(', ');
      const why = hasTerminal() ? 'from someone else' : 'and there is no terminal to ask at';
      this.note(`Approval is needed for ${names}, ${why}.`, 'yellow');
    }
    if (finishReason === 'length' || finishReason === 'content_filter') {
      this.note(`The model's answer was cut off (${finishReason}).`, 'yellow');
    }
    this.endLine();
  }

  note(line: string, style: Style = 'dim'): void {
    this.endLine();
    process.stderr.write(`${paint(style, safeLine(line), process.stderr)}\n`);
  }

  endLine(): void {
    if (this.#isMidLine) print();
    this.#isMidLine = false;
  }

  #text(text: string): void {
    const safe = this.#isJson ? '' : safeText(text);
    if (!safe) return;
    process.stdout.write(safe);
    this.#isMidLine = !safe.endsWith('\n');
  }
}
