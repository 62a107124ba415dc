import type { Range } from '../../span.js';
import { unescapeJson } from '../json-reader.js';
import { IS_PLACEHOLDER } from '../placeholder.js';
import type { SentValues } from './sent-values.js';
import type { Mention } from './spellings.js';
import { CLOSE, OPEN, STOP, urlsIn } from './urls.js';

const RESERVED = /[\0\ue000\ue001]/g;
const TOKEN = /\ue000(\w+)[^\ue001]*\ue001/g;
/** A value that could open a URL around the next placeholder is read along with the text. */
const MAY_OPEN_URL = /[/\\(=]|\]:|www\./i;
/** Sends nothing until someone writes the mail or makes the call. */
const OPENS_CONTACT = /^["'<]?(?:mailto|tel):(?![^]*(?:[/\\]|&#|&sol))/i;
const LOOK_BACK = 256;
const MAX_OPENER = 32;
/** After a URL with placeholders that is longer than this, nothing more is restored. */
const MAX_URL = 16_000;

const decodeEscape = (escape: string): string =>
  escape === '"' ? STOP : (unescapeJson(escape) ?? escape).replace(RESERVED, '_');

/** Tells, as a text flows, which of its placeholders stand in a URL that the model composed. */
export class UrlWatch {
  readonly #values: SentValues;
  readonly #isJson: boolean;
  /** The text up to the last placeholder that was judged, as a reader sees it. */
  #view = '';
  /** What has gone out since, as written. */
  #passed = '';
  #isLost = false;

  constructor(values: SentValues, isJson: boolean) {
    this.#values = values;
    this.#isJson = isJson;
  }

  /** Takes text that goes out after the last judged mention. */
  pass(text: string): void {
    this.#passed += text;
  }

  /**
   * Whether each mention is in a composed URL. The list stops short at one whose URL may go on, which
   * must then be given again. The text before `from` has gone out already.
   */
  judge(text: string, from: number, mentions: readonly Mention[], isLast: boolean): boolean[] {
    if (this.#isLost || mentions.length === 0) return mentions.map(() => true);
    const { view, tokens } = this.#look(text, from, mentions);
    const ranges = urlsIn(view);
    const verdicts: boolean[] = [];
    const known = new Map<Range, boolean>();
    let around: Range[] = [];
    let next = 0;
    for (const token of tokens) {
      while ((ranges[next]?.start ?? Infinity) <= token.start) around.push(ranges[next++] as Range);
      around = around.filter(({ end }) => end > token.start);
      const unsafe = around.filter((range) => !opensContact(view, range, token));
      const mayGoOn = !isLast && unsafe.some(({ end }) => end === view.length);
      if (mayGoOn && view.length - token.start < MAX_URL) break;
      for (const range of unsafe) {
        if (!known.has(range)) known.set(range, this.#wasSent(view, range));
      }
      verdicts.push(mayGoOn || unsafe.some((range) => !known.get(range)));
    }
    const judged = tokens[verdicts.length - 1];
    if (judged) this.#keep(view, judged.end, ranges);
    return verdicts;
  }

  #look(
    text: string,
    from: number,
    mentions: readonly Mention[],
  ): { view: string; tokens: Range[] } {
    const tokens: Range[] = [];
    let view = this.#view;
    let before = this.#passed;
    let copied = from;
    for (const { name, start, end } of mentions) {
      view += this.#decode(before + text.slice(copied, start));
      const { value = '' } = this.#values.get(name) ?? {};
      const shown = MAY_OPEN_URL.test(value) ? `,${value.replace(RESERVED, '_')}` : '';
      const token = OPEN + name.slice(1, -1) + shown + CLOSE;
      tokens.push({ start: view.length, end: view.length + token.length });
      view += token;
      before = '';
      copied = end;
    }
    return { view: view + this.#decode(text.slice(copied)), tokens };
  }

  #decode(written: string): string {
    let text = written.replace(RESERVED, '_');
    if (this.#isJson) text = text.replace(/\\(?:u[\da-f]{4}|[^])|"/gi, decodeEscape);
    return text.replace(/\s{2,}/g, (space) => (space.includes('\n') ? '\n' : ' '));
  }

  #wasSent(view: string, { start, end }: Range): boolean {
    const written = view.slice(start, end).replace(/^["'<]/, '');
    const url = trimPunctuation(written).replace(TOKEN, '<$1>');
    if (!IS_PLACEHOLDER.test(url)) return this.#values.hasUrl(url);
    // A placeholder alone stands in every request, so it must be a URL or have stood as one.
    const isUrl = /^https?:\/\//i.test(this.#values.get(url)?.value ?? '');
    return isUrl || this.#values.hasUrl(view.slice(Math.max(0, start - 2), start) + url);
  }

  /** Keeps enough of the view for the URLs that are still open at its end. */
  #keep(view: string, end: number, ranges: readonly Range[]): void {
    const open = ranges.find((range) => range.end >= end);
    const start = Math.min(end - LOOK_BACK, (open?.start ?? end) - MAX_OPENER);
    this.#isLost = open !== undefined && end - start > MAX_URL;
    this.#view = view.slice(Math.max(0, start), end);
    this.#passed = '';
  }
}

function trimPunctuation(url: string): string {
  let end = url.length;
  while (end > 0 && `.,;:!?)]*_~"'> `.includes(url.charAt(end - 1))) end--;
  return url.slice(0, end);
}

/** The scheme of a URL in running text may stand just before its range. */
function opensContact(view: string, { start }: Range, token: Range): boolean {
  if (token.start - start > 2000) return false;
  const scheme = /(?:mailto|tel):$/i.exec(view.slice(Math.max(0, start - 7), start))?.[0] ?? '';
  return OPENS_CONTACT.test(scheme + view.slice(start, token.start).replace(TOKEN, ''));
}
