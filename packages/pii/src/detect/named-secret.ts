import { eachMatch, holdsAt, matchAt, type PiiSpan, type PiiType } from '../span.js';
import { eachCellUnder } from './columns.js';

type Found = PiiSpan<PiiType>[];

const anyOf = (...patterns: RegExp[]): string => patterns.map(({ source }) => source).join('|');

const PASSWORD =
  /pass(?:word|wd|phrase|wort|e?\b(?=["' ]?[:=]))|pw(?:d|\b)|contraseña|senha|wachtwoord|identified by/;
const KEY =
  /secret(?:[_ -]?access)?(?:[_ -]?key)?|token|(?:api|access|account|private|auth|signing|encryption|subscription)[_ -]?key/;
/** The value follows at once. */
const LEAD =
  /bearer |authorization["']?: ?["']?(?:basic|token) |sig=(?<=[?&;]sig=)|s(?:ession_?|ess)?id=(?<=cookie: [^\n]{0,200})/;
/** Part of each name. Searching for these first is twice as fast on the many texts that have none. */
const HINT =
  /pass(?:[wp]|e?["' ]?[:=])|pw|contras|senha|wachtw|identified by|secret|token|key|bearer|authoriz|sig=|id=|curl /i;
/** The user and password that `curl` takes after `-u`. */
const CURL_PASSWORD = / (?:-u ?|--user[ =])["']?[^\s:]{1,128}:(?!\d+\s)([^\s"']{1,256})/g;
const NAME = new RegExp(`(${PASSWORD.source})|(${LEAD.source})|${KEY.source}`, 'gi');
const HEADING = new RegExp(
  `(?:(${PASSWORD.source})|(?<!(?:page|next)[_ -]?)(?:${KEY.source}))\\W*$`,
  'i',
);
/** These have other senses, as in "boarding pass", unless they end a variable's name. */
const AFTER_LOOSE_NAME = /(?<=(?<!_)(?:passe?|pw))/iy;

/** What stands between a name and its value. */
const ASSIGNMENT = new RegExp(
  anyOf(
    /["'*\]]{0,2}[ \t]{0,8}(?::=|=>|[:=])\*{0,2}[ \t]{0,8}(?=\S)/,
    / is:? {1,8}/,
    />(?<=<[\w:]{1,40}>)(?=[^<\s]{1,256}<\/)/,
    /["']?,?\s{1,24}"?value"?[:=] ?/, // as in .NET's and Kubernetes' settings
  ),
  'iy',
);
/** Prose has these too, so the value itself must look the part. */
const LOOSE_LINK = /:\s{1,4}| (?:for|to|of|on) [^\n.,:;]{1,40}?(?: is:?|:) | (?:was |to )?/iy;

const QUOTED = /"(?:\\"|[^"\n]){0,256}"|"[^"\n]*"|'[^'\n]*'|`[^`\n]*`/y;
/** An unquoted value ends at a space, a quote, a closing tag, or the next field of a query. */
const VALUE_END = /[,;.)}\]]{0,4}(?:[\s"'`]|$)|[&;,][\w ]{1,32}=|<\//g;
/** An environment variable's value is literal without quotes. */
const AFTER_VARIABLE = /(?<=[A-Z]{3}=|_[A-Z]{3,12}(?:: | = )(?![A-Z]))/y;

/** Cursors and the like are called tokens too, and a tool needs them back. */
const AFTER_CURSOR_WORD =
  /(?<=(?:page|next|continuation|pagination|cursor|sync|resume|cancel|idempotency|client|request|[be]os|pad)[_ -]?)token/iy;
/** A variable, a template, a call, a mask, a placeholder, an address or an algorithm. */
const STAND_IN =
  /^(?:[$%][{(A-Z_]|\{|<[\w -]+>|\[|[*x.•]{3}|your|(?:\w+\??\.)+[a-z_]\w*(?:[[(!]|$)|[a-z_]\w*[[(<]|\.{0,2}\/|https?:|urn:|(?:sha-?\d+|argon2\w*|pbkdf2\w*|base64|aes-?\d+)(?:-[a-z]+)?$)/i;
/** What schemas, forms and translations put beside the word "password". */
const FORM_TEXT =
  /(?:^| )password$|^(?:required|optional|string|true|false|null|none|hidden|redacted)$/i;
/** A passphrase has several words too, but none of those that hold a sentence together. */
const SENTENCE =
  /^(?=.* .* )(?:[^a-z]|.*\b(?:the|an?|is|be|to|of|for|or|not|it|at|must|your|password)\b)/;
/** A range or a date, a coin's address, an aside, an email address, a link, a field, or several words. */
const NO_LOOSE_VALUE = /^(?:\d+[-/]|0x|\()|@.*\.|\]\(|:\/\/|=[^=]|\s/;
/** A value is judged by its start. */
const SAMPLE_LENGTH = 80;

/** How surely the syntax says that a value follows the name. */
type Link = 'literal' | 'assigned' | 'loose';

function isCredential(written: string, isPassword: boolean, link: Link): boolean {
  const value = written.slice(0, SAMPLE_LENGTH);
  if (value.length < 4 || STAND_IN.test(value)) return false;
  const isMixed = /\d/.test(value) && /[a-z]/i.test(value);
  if (link === 'loose') {
    return isMixed && value.length >= (isPassword ? 8 : 20) && !NO_LOOSE_VALUE.test(value);
  }
  if (isPassword && link === 'literal') return !FORM_TEXT.test(value) && !SENTENCE.test(value);
  if (isPassword) return /\d|.[!@#$%^&*]./.test(value) && value.length > 5;
  const isRandom = isMixed || /(?:[a-z][A-Z]{2}.{0,20}){2}/.test(value);
  return value.length >= 12 && isRandom && !value.includes(' ');
}

function findCurlPasswords(text: string, found: Found): void {
  eachMatch(CURL_PASSWORD, text, ({ 0: whole, 1: password = '', index }) => {
    const end = index + whole.length;
    if (!isCredential(password, true, 'literal')) return;
    found.push({ type: 'SECRET', start: end - password.length, end });
  });
}

/** Finds the values that a name such as `password` or `api_key` gives away. */
export function findNamedSecrets(text: string, found: Found): void {
  if (!HINT.test(text)) return;
  if (text.includes('curl ')) findCurlPasswords(text, found);
  let valueEnd = 0;
  let tableEnd = 0;
  eachMatch(NAME, text, ({ 0: name, 1: password, 2: lead, index }) => {
    const nameEnd = index + name.length;
    if (holdsAt(AFTER_CURSOR_WORD, text, index)) return;
    const assignment = lead ? '' : matchAt(ASSIGNMENT, text, nameEnd);
    const between = lead ? '' : assignment || matchAt(LOOSE_LINK, text, nameEnd);
    if (!lead && !assignment && index >= tableEnd) {
      tableEnd = eachCellUnder(text, index, HEADING, (heading, start, end) => {
        const isPassword = HEADING.exec(heading)?.[1] !== undefined;
        if (isCredential(text.slice(start, end), isPassword, 'assigned'))
          found.push({ type: 'SECRET', start, end });
      });
    }
    if (!lead && !between) return;
    const at = nameEnd + between.length;
    const quoted = matchAt(QUOTED, text, at);
    if (!quoted && valueEnd < at) {
      VALUE_END.lastIndex = at;
      valueEnd = VALUE_END.exec(text)?.index ?? text.length;
    }
    const [start, end] = quoted ? [at + 1, at + quoted.length - 1] : [at, valueEnd];
    const isLoose = !lead && (!assignment || holdsAt(AFTER_LOOSE_NAME, text, nameEnd));
    const isLiteral = quoted !== '' || between === '>' || holdsAt(AFTER_VARIABLE, text, at);
    const link = isLoose ? 'loose' : isLiteral ? 'literal' : 'assigned';
    if (!isCredential(text.slice(start, end), password !== undefined, link)) return;
    NAME.lastIndex = end;
    found.push({ type: 'SECRET', start, end });
  });
}
