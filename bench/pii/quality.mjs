// Scores detectors on labelled sets. See README.md in this folder.
import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { CASES } from '../../packages/pii/test/cases.ts';
import { detectPii, nerDetector } from '../../packages/pii/src/index.ts';
import { guardrails, langchain, TYPE_OF } from './peers.mjs';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { python: { type: 'string' }, ner: { type: 'string' } },
});
if (positionals.length !== 1) throw new Error('Give the folder of the sets and their score.mjs.');
const { load, score, SETS } = await import(pathToFileURL(resolve(positionals[0], 'score.mjs')));
const sets = { ...Object.fromEntries(SETS.map((name) => [name, load(name)])), cases: CASES };

/** Presidio has no default threshold, and scores weak guesses as low as 0.01. */
const PRESIDIO_THRESHOLD = 0.4;

function presidio(python) {
  const texts = Object.values(sets).flatMap((rows) => rows.map(({ text }) => text));
  const script = fileURLToPath(new URL('presidio_spans.py', import.meta.url));
  const output = execFileSync(python, [script], { input: JSON.stringify(texts), maxBuffer: 1e9 });
  const found = new Map(JSON.parse(output).map((spans, i) => [texts[i], spans]));
  return (text) =>
    found
      .get(text)
      .filter((span) => span.score >= PRESIDIO_THRESHOLD)
      .map((span) => ({ ...span, type: TYPE_OF[span.type] ?? span.type }));
}

const detectors = { detectPii, langchain: await langchain(), guardrails: await guardrails() };
if (options.python) detectors.presidio = presidio(options.python);

const table = {};
for (const [name, detect] of Object.entries(detectors)) {
  table[name] = {};
  for (const [set, rows] of Object.entries(sets)) {
    table[name][set] = (await score(detect, rows)).micro.f1.toFixed(3);
  }
}
console.log('Micro-F1 over six types');
console.table(table);

if (options.ner) {
  const { pipeline } = await import('@huggingface/transformers');
  const ner = nerDetector({ model: await pipeline('token-classification', options.ner) });
  const finders = { nerDetector: (text) => ner.detect(text), presidio: detectors.presidio };
  const names = {};
  for (const [name, detect] of Object.entries(finders)) {
    for (const set of detect ? SETS : []) {
      const { micro, covered } = await score(detect, sets[set], ['PERSON']);
      const figures = Object.entries({
        precision: micro.p,
        recall: micro.r,
        f1: micro.f1,
        covered,
      });
      names[`${name} on ${set}`] = Object.fromEntries(figures.map(([k, v]) => [k, v.toFixed(3)]));
    }
  }
  console.log('PERSON');
  console.table(names);
}
