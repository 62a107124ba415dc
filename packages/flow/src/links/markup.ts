/**
 * Where a renderer expects a URL: after `](` or `]:`, the same inside `<`, after any other `<`, as
 * an attribute's value, in CSS, or anywhere in an attribute that may hold several URLs.
 */
export type Place = 'destination' | 'angled' | 'autolink' | 'attribute' | 'css' | 'embedded';

const URL_ATTRIBUTE =
  /(?<![a-z])(?:href|(?:low|dyn)?src|(?:form)?action|poster|data|background|cite|longdesc|manifest|codebase)\s?=$/i;
const SPACED_LIST = /(?<![a-z])(?:(?:image)?srcset|ping|archive|attributionsrc)\s?=$/i;
const EMBEDDING_ATTRIBUTE =
  /(?<![a-z])(?:style|content|srcdoc|values|to|from|by|fill|stroke|filter|mask|clip-path|cursor|marker(?:-[a-z]+)?)\s?=$/i;
/** As in `if (seen[key]:`. A definition's label starts its line. */
const SUBSCRIPT = /[\w)\]]\[[^[\]\\]*\]:$/;
const PLAIN_LINK = /(?<!\\)\[[^[\]\\`<>()]*\]\($/;
const PLAIN_TAG = /(?<!\\)<[a-z]+(?:\s[a-z-]+="[^"<>]*")*\s[a-z]+=["']$/i;
/** An ending that the start of another text could turn into a URL, or into a longer one. */
const OPEN_ENDING = /[/\\&]\S*$|\]\s?[(:]\s?<?\S*$|\b(?:w{1,3}|www\.\S*|https?:|mailto:\S*)$/i;
const OPEN_TAG = /<[a-z][^>]*$/i;

const SIGNS = /[="'(:<]/g;
/** Markdown drops the `>` of a block quote from the start of a line. */
export const NOT_BLANK = /[^\s\p{Cc}>]/u;
const REMEMBERED = 200;

const squeeze = (text: string): string => text.replace(/\s[\s>]+/g, ' ').slice(-REMEMBERED);

/**
 * What the text that has been let through may mean to a renderer. Renderers disagree on where code
 * and tags end, so this parses neither: it answers "maybe" wherever any of them could.
 */
export class Markup {
  /** The place of the next character that is not blank. */
  place: Place | undefined;
  /** The quote that opened the value or the CSS string at `place`. */
  quote = '';
  hasStyle = false;
  #hasTag = false;
  #hasBase = false;
  #recent = '';
  #last = '';
  /** The attribute whose value is about to start, or has just started. */
  #attribute: 'url' | 'form' | 'list' | 'embedding' | undefined;
  #isAfterEquals = false;
  /** The open values that may hold several URLs, by their quote. */
  readonly #open = new Map<string, 'list' | 'embedding'>();
  /** Markdown may escape the closing quote of a value that spans lines, so it never counts as closed. */
  #isOpenForGood = false;

  /** Starts a text that a reader may see joined to the one before. */
  constructor(before?: Markup) {
    if (!before) return;
    this.#hasTag = before.#hasTag;
    this.#hasBase = before.#hasBase;
    this.hasStyle = before.hasStyle;
    this.#isOpenForGood = before.isEmbedded || OPEN_TAG.test(before.recent);
    if (before.#last.endsWith(']')) this.add(']');
  }

  /** The end of the text, with each run of white space as one character. */
  get recent(): string {
    return (this.#recent = squeeze(this.#recent));
  }

  /** The last few characters, as they are. */
  get last(): string {
    return this.#last;
  }

  get isEmbedded(): boolean {
    return this.#isOpenForGood || this.#open.size > 0;
  }

  /** White space ends a URL here, as in `srcset`. */
  get isInList(): boolean {
    return !this.#isOpenForGood && this.#open.size === 1 && [...this.#open.values()][0] === 'list';
  }

  /** A browser adds to a URL here: a form's fields, or the relative URLs that follow a `<base>`. */
  get extendsUrl(): boolean {
    return this.place === 'attribute' && (this.#hasBase || this.#attribute === 'form');
  }

  /** What ends a link or a tag that starts here, if it is so plain that every renderer sees it. */
  get closing(): RegExp | undefined {
    if (this.place === 'autolink') return this.#last.endsWith('\\<') ? undefined : /^>/;
    if (this.place === 'destination') return PLAIN_LINK.test(this.recent) ? /^\)/ : undefined;
    return this.place === 'attribute' && PLAIN_TAG.test(this.recent) ? /^["']\/?>/ : undefined;
  }

  get hasOpenEnding(): boolean {
    return OPEN_ENDING.test(this.recent) || OPEN_TAG.test(this.recent);
  }

  add(text: string): void {
    let from = 0;
    SIGNS.lastIndex = 0;
    while (SIGNS.test(text)) {
      const index = SIGNS.lastIndex - 1;
      if (index > from) this.#addPlain(text.slice(from, index));
      this.#addSign(text.charAt(index));
      from = index + 1;
    }
    if (from < text.length) this.#addPlain(text.slice(from));
  }

  #remember(text: string): void {
    this.#last = text.length >= 6 ? text.slice(-6) : (this.#last + text).slice(-6);
    this.#recent += text;
    if (this.#recent.length > 10 * REMEMBERED) this.#recent = squeeze(this.#recent);
  }

  #addPlain(text: string): void {
    if (this.#last.includes('<')) {
      const joined = this.#last + text.slice(0, 5);
      this.#hasTag ||= /<[a-z]/i.test(joined);
      this.#hasBase ||= /<base/i.test(joined);
      this.hasStyle ||= /<style/i.test(joined);
    }
    if (this.#open.size > 0) this.#followValues(text);
    const isWaiting = this.place !== undefined || this.#isAfterEquals;
    if (isWaiting && (this.place === 'autolink' || NOT_BLANK.test(text))) {
      this.place = undefined;
      this.#isAfterEquals = false;
    }
    this.#remember(text);
  }

  #followValues(text: string): void {
    const value = this.#isAfterEquals ? text.replace(/^[\s\p{Cc}>]+/u, '') : text;
    if (/[ \t\n\r\f]/.test(value)) this.#open.delete('');
    if (this.#open.size > 0 && /[\n\r]/.test(value)) this.#isOpenForGood = true;
  }

  #addSign(sign: string): void {
    const { place } = this;
    const isAfterBracket = this.#last.endsWith(']');
    const isAfterEquals = this.#isAfterEquals;
    this.#remember(sign);
    this.place = undefined;
    this.quote = '';
    this.#isAfterEquals = false;
    if (sign === '=') this.#startAttribute();
    else if (sign === '<') this.place = place === 'destination' ? 'angled' : 'autolink';
    else if (sign === ':') {
      if (isAfterBracket && !SUBSCRIPT.test(this.recent)) this.place = 'destination';
    } else if (sign === '(') {
      if (isAfterBracket) this.place = 'destination';
      else if (this.hasStyle || this.isEmbedded || /url\($/i.test(this.#last)) this.place = 'css';
    } else this.#addQuote(sign, isAfterEquals, place);
  }

  #startAttribute(): void {
    if (!this.#hasTag) return;
    const name = this.recent.slice(-20);
    if (SPACED_LIST.test(name)) this.#attribute = 'list';
    else if (EMBEDDING_ATTRIBUTE.test(name)) this.#attribute = 'embedding';
    else if (URL_ATTRIBUTE.test(name)) this.#attribute = /action\s?=$/i.test(name) ? 'form' : 'url';
    else return;
    // Inside a value that has no quotes, this may be one more character of that value.
    this.#isOpenForGood ||= this.#open.has('');
    this.#isAfterEquals = true;
    this.#openValue('');
  }

  #addQuote(quote: string, isAfterEquals: boolean, place: Place | undefined): void {
    this.#open.delete(quote);
    this.quote = quote;
    if (isAfterEquals) {
      this.#open.delete('');
      this.#openValue(quote);
    } else if (place === 'css' || this.hasStyle || this.isEmbedded) this.place = 'css';
  }

  #openValue(quote: string): void {
    const kind = this.#attribute;
    if (kind === 'list' || kind === 'embedding') this.#open.set(quote, kind);
    else this.place = 'attribute';
  }
}
