import { styleText } from 'node:util';
import type { TraceNode } from './node.js';
import { formatTime, printable, remarksOf, type Tone, titleOf, totalsOf } from './wording.js';

type Style = 'bold' | 'dim' | 'cyan' | 'yellow' | 'red';

const STYLES: Record<Tone, Style> = { quiet: 'dim', change: 'cyan', stop: 'yellow', error: 'red' };
const TIME_WIDTH = 8;
const MAX_CONTENT = 100;

export function terminalTree(root: TraceNode, color: boolean): string {
  const paint = (style: Style, text: string): string =>
    color ? styleText(style, text, { validateStream: false }) : text;
  const lines: string[] = [];

  function draw(node: TraceNode, branch: string, trunk: string): void {
    const title = printable(titleOf(node).filter(Boolean).join(' '));
    const remarks = remarksOf(node).map(({ text, tone }) => paint(STYLES[tone], printable(text)));
    const time = formatTime(node.ownTime).padStart(TIME_WIDTH);
    const label = node.type === 'stage' ? paint('bold', title) : title;
    lines.push(`${time}  ${paint('dim', branch)}${label}  ${remarks.join(', ')}`.trimEnd());
    const margin = `${' '.repeat(TIME_WIDTH)}  ${trunk}${node.children.length > 0 ? '│' : ' '} `;
    for (const [name, text] of Object.entries(node.content)) {
      const shown = text.length > MAX_CONTENT ? `${text.slice(0, MAX_CONTENT)}…` : text;
      lines.push(paint('dim', `${margin}${name}: ${printable(shown)}`));
    }
    node.children.forEach((child, index) => {
      const isLast = index === node.children.length - 1;
      draw(child, trunk + (isLast ? '└─ ' : '├─ '), trunk + (isLast ? '   ' : '│  '));
    });
  }

  draw(root, '', '');
  const [slowest] = totalsOf(root);
  if (slowest) {
    const time = formatTime(slowest.ownTime).padStart(TIME_WIDTH);
    lines.push(`${time}  ${paint('dim', `in the slowest filter, ${printable(slowest.name)}`)}`);
  }
  return lines.join('\n');
}
