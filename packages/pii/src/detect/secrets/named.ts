import { anyOf, eachMatch, groupsAt, holdsAt, matchAt } from '../../patterns.js';
import type { Scan } from '../scan.js';
import { isUnspaced, lazy, phrasesOf } from '../vocabulary.js';
import { plainWord } from '../words.js';
import { addUnlessSample } from './samples.js';
import { type Credential, isCredential, type Link } from './values.js';

const SHORT_PASSWORD_WORDS = ['pass', 'pwd', 'pw', 'psk', 'identified by'];
const KEY_WORDS = ['secret', 'token', 'key', 'auth', 'cred', 'salt'];

const passwordWords = lazy(() => {
  const written = phrasesOf(({ labels }) => labels.PASSWORD);
  const plain = written.filter((phrase) => !isUnspaced(phrase)).map(plainWord);
  return [...new Set([...written, ...plain])].sort((a, b) => b.length - a.length);
});
const toPattern = (phrases: readonly string[]): string =>
  phrases.join('|').replaceAll(' ', '[ _-]?');
const namePattern = lazy(
  () =>
    new RegExp(
      `(${toPattern([...passwordWords(), ...SHORT_PASSWORD_WORDS])})|${toPattern(KEY_WORDS)}`,
      'iy',
    ),
);
/** Searching for the words' first letters is several times as fast as for the words, and faster if they are sorted. */
const nameStart = lazy(() => {
  const words = [...passwordWords(), ...SHORT_PASSWORD_WORDS, ...KEY_WORDS];
  const starts = new Set(words.map((word) => word.slice(0, 4).replace(' ', '.')));
  return new RegExp([...starts].sort().join('|'), 'gi');
});
const isPasswordWord = lazy(() => new RegExp(`^(?:${toPattern(passwordWords())})$`, 'i'));

/** What may follow the telling word in a name, as in `PASSWORD_PROD` and `client-key-data`. */
const NAME_TAIL =
  /(?:(?<=cred)entials?|(?<=auth)(?:entication|orization))?(?:[_.-]?(?:base(?:64)?|b64|hex|data|value|str(?:ing)?|hash|raw|plain(?:text)?|text|confirm(?:ation)?|prod(?:uction)?|live|dev|staging|test|old|new|admin|root|db|v?\d\d?)){0,2}(?![a-z])/iy;
/** The short names must not be the ends of longer words, as in "bypass" and "monkey". */
const AFTER_LETTER = /(?<=[a-z])[a-z]|(?<=[A-Z])[A-Z]/y;
const AFTER_QUALIFIER =
  /(?<=db|user|admin|root|store|key|smtp|mail|ftp|ssh|require|bind|master|sql|pg|api|app|access|secret|private|auth)/iy;
const AFTER_KEY_WORD =
  /(?<=(?:api|access|account|private|priv|auth|signing|encryption|subscription|secret|master|shared|app|application|client|consumer|license|hmac|admin|service|role|deploy|crypto|aes|functions)[_ .-]?)/iy;
/** Cursors and the like are called tokens or keys too, and a tool needs them back. */
const AFTER_HARMLESS_WORD =
  /(?<=(?:page|next|continuation|pagination|cursor|sync|resume|cancel|cancellation|idempotency|request|[be]os|pad|public|pub|publishable|publickey|site|primary|foreign|partition|sort|row|cache|object|s3|file|routing|dedup|host|gpg|unique|lookup|storage|record|item|message|issue|project|client(?=[_ -]?token))[_ -]?)/iy;
const AFTER_NAME_PART = /(?<=[a-z\d][_-]|[?&])|(?<=[a-z])K/iy;
const AFTER_JOINER = /(?<=[\w.]-?)/y;

const TYPE = /\??: ?&?(?:'static )?(?:str|string|SecretStr|final)(?:\[str\])?| string/;
/** What stands between a name and its value. */
const ASSIGNMENT = new RegExp(
  anyOf([
    new RegExp(String.raw`(?:${TYPE.source}) ?= ?(?=\S)`),
    /["']?,?\s{1,24}"?value"?[:=] ?/, // as in .NET's and Kubernetes' settings
    /" \{[^{}]{0,200}?default\s{0,16}= ?(?=")/, // Terraform
    /(?<=<\w{1,40})(?: [\w:-]{1,40}="[^"<>]{0,80}"){1,4}>(?=[^<\s]{1,4096}<\/)/, // an element with attributes
    /<\/key>\s{0,16}<string>/,
    /"?>(?<=<[\w:.-]{1,40}(?: [^<>]{1,80})?>)(?:\s{0,16}<value>)?(?:<!\[CDATA\[)?(?=[^<\s]{1,4096}<\/)/,
    /: ?[>|][+-]?\r?\n {1,16}(?=\S)/, // a YAML block
    /: (?:!!(?:str|binary)|&\w{1,40}) (?=\S)/, // a YAML tag or anchor
    /:-(?<=\$\{\w{1,60}:-)/,
    /["'*\]]{0,2}[ \t]{0,24}(?::=|=>|\?=|:(?!:)|=(?!=))\*{0,2}[ \t]{0,24}(?:[bru@]?(?=["'])|(?=\S))/,
    /["']?[)\]]? (?:\|\||\?\?|\?:|or) (?=["'])/, // a fallback
    /["'], ?(?:default ?= ?)?(?=["'])(?<=\( ?["'][\w.-]{1,60}["'], ?(?:default ?= ?)?)/, // a call's second argument
    /\((?=(["'])[^"'\n]{1,256}\1\))(?<=(?:set|with|\.)\w{1,24}\()/, // a setter
  ]),
  'iy',
);
/** A command's option, a Dockerfile's `ENV`, or a line of a settings file that has no "=". */
const SPACED_ASSIGNMENT =
  /[ \t]{1,16}(?:(?<=(?:\s--?|^ENV |^#define |\b(?:setx?|setenv|export) )[\w.-]{2,60}[ \t]{1,16})(?![-\s])|(?<=^\s{0,16}[a-z][\w.-]{2,60}[ \t]{1,16})(?=\S{1,256};?\r?$))/my;
/** Prose has these too, so the value itself must look the part. */
const looseLink = lazy(() => {
  const copulas = phrasesOf(({ copulas }) => copulas).sort((a, b) => b.length - a.length);
  const is = String.raw`(?: ?(?:${copulas.filter(isUnspaced).join('|')})| (?:${copulas.join('|')})(?=[ :]))`;
  const aside = String.raw`(?: [^\s.,:;=()]{1,20}){1,5}?`;
  return new RegExp(
    String.raw`(${is}[ :「]{0,8})|:\s{1,4}|${aside}(?:${is}:?|:) | (?:to |- )?`,
    'iy',
  );
});

const QUOTED = /"(?:\\"|[^"\n]){0,256}"|"[^"\n]*"|'[^'\n]*'|`[^`\n]*`|[“„«][^”“»\n]{1,256}[”“»]/y;
/** An unquoted value ends at a space, a quote, a closing tag, or the next field of a query. */
const VALUE_END =
  /(?:\*\*)?[,;.)}\]]{0,4}(?:[\s"'`\u3001-\uffef]|$)|[&;,][\w ]{1,32}=|(?:\]\]>)?<\//g;
/** Outside code, a whole line of `name: value` or `name=value` needs no quotes. */
const AFTER_SETTING =
  /(?<=(?:^[\s#>*-]{0,24}(?:export )?[\w.À-я-]{2,80} {0,24}[:=] {0,24}|; ?\w{2,16}=|[ -]--?[\w.=-]{2,60}=))/my;
const BEFORE_LINE_END = /[ \t]{0,16}(?:\r?$|#|;[\w ]{1,32}=|;?"|;$| -)/my;
const PASSPHRASE_LINE = /(?<=phrase ?= ?)[a-z]{2,20}(?: [a-z]{2,20}){2,11}(?=\r?$)/imy;
const AFTER_VARIABLE = /(?<=\b[A-Z][A-Z\d_]{2,80}(?:=|:-))/y;

/** What the name that has this telling word calls its value, if anything. */
function credentialOf(text: string, match: RegExpExecArray): Credential | undefined {
  const { 0: word, 1: password, index } = match;
  const isShort = word.length <= 4 && !isUnspaced(word);
  if (isShort && holdsAt(AFTER_LETTER, text, index) && !holdsAt(AFTER_QUALIFIER, text, index)) {
    return undefined;
  }
  if (password)
    return /^psk$/i.test(word) && holdsAt(AFTER_JOINER, text, index) ? 'key' : 'password';
  if (holdsAt(AFTER_HARMLESS_WORD, text, index)) return undefined;
  if (word.toLowerCase() !== 'key' || holdsAt(AFTER_KEY_WORD, text, index)) return 'key';
  return holdsAt(AFTER_NAME_PART, text, index) ? 'maybe-key' : undefined;
}

class NamedSecrets {
  readonly #scan: Scan;
  /** Where the last unquoted value ended. A long run of names would otherwise be read again for each. */
  #valueEnd = 0;

  constructor(scan: Scan) {
    this.#scan = scan;
  }

  /** Returns where the secret ends, if there is one. */
  read(match: RegExpExecArray): number | undefined {
    const { text } = this.#scan;
    const { 0: word, index } = match;
    const wordEnd = index + word.length;
    if (!isUnspaced(word) && !holdsAt(NAME_TAIL, text, wordEnd)) return undefined;
    const nameEnd = wordEnd + matchAt(NAME_TAIL, text, wordEnd).length;
    const kind = credentialOf(text, match);
    if (!kind) return undefined;
    /** "Pass" and "secret" have other senses, unless they end a longer name. */
    const isJoined = holdsAt(AFTER_JOINER, text, index);
    const isAmbiguous = /^(?:pass|pw)$/i.test(word) && !isJoined;
    if (word === 'PASS' && !isJoined && text[nameEnd] !== '=') return undefined;
    const assignment =
      matchAt(ASSIGNMENT, text, nameEnd) || matchAt(SPACED_ASSIGNMENT, text, nameEnd);
    if (assignment) {
      const at = nameEnd + assignment.length;
      const isChosen = isJoined && /^secret$/i.test(word) && this.#scan.code.at(at) !== 'code';
      const isDelimited = /[>[]$/.test(assignment) && !assignment.endsWith('=>');
      const link = isAmbiguous ? 'loose' : 'assigned';
      return this.#take(at, isChosen ? 'password' : kind, isDelimited ? 'literal' : link);
    }
    if (/^(?:pass|auth|cred|salt)$/i.test(word)) return undefined;
    const [between, copula] = groupsAt(looseLink(), text, nameEnd);
    if (between === undefined && !isUnspaced(word)) return undefined;
    const at = nameEnd + (between?.length ?? 0);
    const isSql = /^identified/i.test(word) || text.startsWith(" '", nameEnd);
    if (isSql) return this.#take(at, kind, 'assigned');
    if (this.#scan.code.at(at) !== 'code')
      return this.#take(at, kind, copula ? 'assigned' : 'loose');
    return /["']/.test(text[at] ?? '') ? this.#take(at, kind, 'loose') : undefined;
  }

  #take(at: number, kind: Credential, said: Link): number | undefined {
    const { text } = this.#scan;
    const quoted = matchAt(QUOTED, text, at);
    if (!quoted && this.#valueEnd < at) {
      VALUE_END.lastIndex = at;
      this.#valueEnd = VALUE_END.exec(text)?.index ?? text.length;
    }
    const phrase = kind === 'password' ? matchAt(PASSPHRASE_LINE, text, at) : '';
    const unquotedEnd = phrase ? at + phrase.length : this.#valueEnd;
    const [start, end] = quoted ? [at + 1, at + quoted.length - 1] : [at, unquotedEnd];
    let link: Link | undefined = said;
    if (said === 'assigned') link = quoted ? 'literal' : this.#linkOfUnquoted(start, end);
    const value = text.slice(start, end);
    if (!link || !isCredential(value, kind, link)) return undefined;
    if (value.length < 24 && isPasswordWord().test(value)) return undefined;
    addUnlessSample(this.#scan, start, end);
    return end;
  }

  /** In code, what has no quotes is a variable. */
  #linkOfUnquoted(start: number, end: number): Link | undefined {
    const { text, code } = this.#scan;
    const isVariable = holdsAt(AFTER_VARIABLE, text, start);
    if (code.at(start) === 'code') {
      const isInString = isVariable || /\w=$/.test(text.slice(start - 2, start));
      return isInString && /\d/.test(text.slice(start, Math.min(end, start + 40)))
        ? 'loose'
        : undefined;
    }
    const isSetting = holdsAt(AFTER_SETTING, text, start) && holdsAt(BEFORE_LINE_END, text, end);
    return isVariable || isSetting ? 'literal' : 'assigned';
  }
}

/** Finds the values that a name such as `password` or `api_key` gives away. */
export function findNamedSecrets(scan: Scan): void {
  const secrets = new NamedSecrets(scan);
  const starts = nameStart();
  let hasName = false;
  eachMatch(starts, scan.text, ({ index }) => {
    const pattern = namePattern();
    pattern.lastIndex = index;
    const match = pattern.exec(scan.text);
    hasName ||= match !== null;
    starts.lastIndex = match ? (secrets.read(match) ?? pattern.lastIndex) : index + 1;
  });
  for (const { start, end, meaning } of hasName ? scan.cells : []) {
    if (meaning !== 'PASSWORD' && meaning !== 'KEY') continue;
    const kind = meaning === 'KEY' ? 'key' : 'password';
    const isOne = isCredential(scan.text.slice(start, end), kind, 'assigned');
    if (isOne && scan.code.at(start) !== 'code') scan.add('SECRET', start, end);
  }
}
