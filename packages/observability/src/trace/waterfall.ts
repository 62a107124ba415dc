import type { TraceNode } from './node.js';
import type { Trace } from './trace.js';
import { STYLE } from './waterfall-style.js';
import {
  type FilterTotal,
  formatTime,
  printable,
  type Remark,
  remarkOn,
  remarksOf,
  titleOf,
  totalsOf,
} from './wording.js';

/** Markup that we wrote. Anything else in a template is escaped. */
class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

type Piece = string | number | Markup | readonly Markup[];

/** Most pieces are names and numbers. */
const PLAIN = /^[\w .,%-]*$/;

function toSource(piece: Piece): string {
  if (piece instanceof Markup) return piece.source;
  if (typeof piece === 'object') return piece.map(toSource).join('');
  const text = String(piece);
  if (PLAIN.test(text)) return text;
  const visible = text.replace(/[^\n\t]+/g, printable);
  return visible.replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

const markup = (parts: TemplateStringsArray, ...pieces: Piece[]): Markup =>
  new Markup(parts.reduce((source, part, i) => source + toSource(pieces[i - 1] as Piece) + part));

const percent = (part: number, whole: number): string =>
  `${(whole > 0 ? (100 * part) / whole : 0).toFixed(2)}%`;

const badge = ({ text, tone }: Remark): Markup =>
  markup`<span class="badge ${tone}">${text}</span>`;

function bars(node: TraceNode, total: number): Markup[] {
  const bar = (kind: string, from: number, to: number): Markup =>
    markup`<i class="${kind}" style="left:${percent(from, total)};width:${percent(to - from, total)}"></i>`;
  const busy = node.busy.map(([from, to]) => bar('busy', from, to));
  return node.type === 'filter'
    ? [bar('wait', node.start, node.start + node.duration), ...busy]
    : busy;
}

function rows(node: TraceNode, depth: number, total: number): Markup {
  const [kind, name] = titleOf(node);
  const remarks = remarksOf(node);
  const tone = remarks.findLast((remark) => remark.tone !== 'quiet')?.tone ?? 'quiet';
  const content = Object.entries(node.content).map(
    ([label, text]) => markup`<dt>${label}</dt><dd>${text}</dd>`,
  );
  const cells = markup`<span class="name" title="${name}"><b>${kind}</b> ${name}</span><span class="remarks">${remarks.map(badge)}</span><span class="time">${formatTime(node.ownTime)}</span><span class="lane">${bars(node, total)}</span>`;
  const classes = `row ${node.type} ${tone}${node.children.length > 0 ? '' : ' leaf'}`;
  const row =
    content.length > 0
      ? markup`<details style="--depth:${depth}"><summary class="${classes}">${cells}</summary><dl>${content}</dl></details>`
      : markup`<div class="${classes}" style="--depth:${depth}">${cells}</div>`;
  return markup`${row}\n${node.children.map((child) => rows(child, depth + 1, total))}`;
}

function totalRow({ name, calls, ownTime, actions }: FilterTotal, total: number): Markup {
  const remarks = [...actions]
    .filter(([action]) => action !== 'passed' || actions.size === 1)
    .map(([action, count]) => {
      const { text, tone } = remarkOn(action);
      return badge({ text: count > 1 ? `${text} ×${count}` : text, tone });
    });
  const share = percent(Math.min(ownTime, total), total);
  return markup`<div class="row total"><span class="name" title="${name}">${name} <small>${calls} ${calls === 1 ? 'call' : 'calls'}</small></span><span class="remarks">${remarks}</span><span class="time">${formatTime(ownTime)}</span><span class="lane"><i class="busy" style="width:${share}"></i></span></div>\n`;
}

export function waterfall({ runId, startedAt, root }: Trace): string {
  const { duration } = root;
  const totals = totalsOf(root).map((filter) => totalRow(filter, duration));
  const ticks = [0, 1, 2, 3].map(
    (i) => markup`<span>${i ? formatTime((duration * i) / 4) : 0}</span>`,
  );
  const summary = markup`<section><div class="row head"><span>Filter</span><span>What it did</span><span class="time">Own time</span><span>Share of the run</span></div>\n${totals}</section>`;
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Trace of ${root.name}</title>
<style>${new Markup(STYLE)}</style>
</head>
<body>
<header>
<h1>${root.name}</h1>
<p>${formatTime(duration)} ${remarksOf(root).map(badge)}</p>
<small>run ${runId} · ${startedAt.toISOString()}</small>
</header>
${totals.length > 0 ? summary : ''}
<input type="checkbox" id="hide"><label for="hide">Hide filters that only passed</label>
<section class="tree">
<div class="row head"><span>Stage or filter</span><span>What happened</span><span class="time">Time</span><span class="ticks">${ticks}</span></div>
${rows(root, 0, duration)}</section>
</body>
</html>
`.source;
}
