import { readFileSync } from 'node:fs';

/** The rows of cases.txt, as `{ text, spans }`. */
export const CASES = readFileSync(new URL('cases.txt', import.meta.url), 'utf8')
  .split('\n')
  .filter((line) => line && !line.startsWith('# '))
  .map((line) => {
    const spans = [];
    let removed = 0;
    const marked = line.replaceAll('⏎', '\n').replaceAll('⇥', '\t');
    const text = marked.replace(/⟦(\w+) ([^⟧]*)⟧/g, (whole, type, value, at) => {
      spans.push({ type, start: at - removed, end: at - removed + value.length });
      removed += whole.length - value.length;
      return value;
    });
    return { text, spans };
  });
