import { eachMatch, matchAt, type PiiSpan, type PiiType } from '../span.js';
import { findNamedSecrets } from './named-secret.js';

type Found = PiiSpan<PiiType>[];

/** Tokens that their issuers mark with a prefix. Each ends in one open run, which keeps it linear. */
const PREFIXED = [
  /sk-[\w-]{20,}/, // OpenAI, Anthropic, OpenRouter, DeepSeek
  /(?:[sr]k_(?:live|test|prod)|whsec)_\w{16,}/, // Stripe, Clerk
  /(?:gh[pousr]|github_pat)_\w{30,}/,
  /gl(?:pat|ptt|dt|rt|cbt|sa|c)[-_][\w-]{20,}/, // GitLab, Grafana
  /x(?:ox[abeoprs]|app)-[\w-]{10,}/, // Slack
  /A(?:KIA|SIA|BIA|CCA)[A-Z\d]{16}\b/, // AWS
  /(?:AIza|GOCSPX-|ya29\.)[\w-]{24,}/, // Google
  /(?:hf|npm|gsk|r8|lin_api|ntn|secret|sbp|figd|do[opr]_v1|shp(?:at|ca|pa|ss))_[A-Za-z\d]{30,}/,
  /(?:xai|pplx|nvapi|tvly|xkeysib|PMAK|NRAK|sq0(?:atp|csp)|AGE-SECRET-KEY)-[\w-]{22,}/,
  /(?:pypi-AgE|ATATT3|hv[sb]\.|dp\.(?:pt|st)\.|sntry[su]_|lsv2_|pcsk_|sb_secret_)[\w=-]{24,}/,
  /SG\.[\w-]{16,32}\.[\w-]{16,}/, // SendGrid
  /(?:SK|key-|dapi)[\da-f]{32}\b/, // Twilio, Mailgun, Databricks
  /eyJ(?<![\w-]eyJ)[\w-]{8,}\.[\w-]{2,}\.[\w-]*(?:\.[\w-]+){0,2}/, // JWT, JWE
  /hooks\.slack\.com\/(?:services|workflows|triggers)\/[\w/]{20,}/,
  /discord(?:app)?\.com\/api\/webhooks\/[\w/-]{40,}/,
];
/** V8 keeps a stack entry for each step of `x{20,}`, which overflows, and none for `x{20}x*`. */
const unrolled = ({ source }: RegExp): string =>
  source.replace(/(\[[^\]]+\]|\\w)\{(\d+),\}/g, '$1{$2}$1*');
const TOKEN = new RegExp(String.raw`(?:\b|(?<=_))(?:${PREFIXED.map(unrolled).join('|')})`, 'g');
/** `sk-learn-tutorial-for-beginners` is a slug. */
const IS_WORDS = /^sk(?:-(?:[a-z]{1,14}|\d{1,4})){3,40}$/;

const MIN_TOKEN_LENGTH = 15;

const TELEGRAM = /:AA[\w-]{33}\b(?<=(\d{8,10}):.{35})/g;
/** After a user's name, or a long token in its place. */
const URL_PASSWORD =
  /:\/\/(?:[^\s/:"'<>]{0,128}:|(?=[a-z\d]{32,256}@))([^\s/"<>]{1,256})@(?=[\w[])/gi;
const KEY_HEADER = /-----BEGIN [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)?-----/g;
const KEY_FOOTER = /-----END [A-Z\d ]{0,40}-----/y;
const KEY_LINE = /\s{0,16}[A-Za-z\d+/=]{16}[A-Za-z\d+/=]*/y;

/** A key that was cut short has no footer, and ends with its last line of base64. */
function findPrivateKeys(text: string, found: Found): void {
  eachMatch(KEY_HEADER, text, ({ 0: header, index: start }) => {
    let end = start + header.length;
    const dashes = text.indexOf('-----', end);
    const footer = dashes < 0 ? '' : matchAt(KEY_FOOTER, text, dashes);
    if (footer) end = dashes + footer.length;
    else for (let line; (line = matchAt(KEY_LINE, text, end)); ) end += line.length;
    if (end > start + header.length) found.push({ type: 'SECRET', start, end });
  });
}

export function findUrlPasswords(text: string, found: Found): void {
  eachMatch(URL_PASSWORD, text, ({ 0: whole, 1: password = '', index }) => {
    if (/^(?:\$\{?[A-Z_]+\}?|\$?\{.*\}|\*+|\d{1,5}[?,].*)$/.test(password)) return;
    const end = index + whole.length - 1;
    found.push({ type: 'SECRET', start: end - password.length, end });
  });
}

function findTokensIn(word: string, offset: number, found: Found): void {
  const add = (start: number, end: number): void => {
    found.push({ type: 'SECRET', start: offset + start, end: offset + end });
  };
  eachMatch(TOKEN, word, ({ 0: token, index }) => {
    if (!IS_WORDS.test(token)) add(index, index + token.length);
  });
  eachMatch(TELEGRAM, word, ({ 0: key, 1: bot = '', index }) =>
    add(index - bot.length, index + key.length),
  );
}

/** Only a long word can hold a token. Looking for one backwards skips most characters of prose. */
function findTokens(text: string, found: Found): void {
  const isInWord = (at: number): boolean => text.charCodeAt(at) > 34;
  for (let start = 0; start + MIN_TOKEN_LENGTH <= text.length; ) {
    let at = start + MIN_TOKEN_LENGTH - 1;
    while (at >= start && isInWord(at)) at--;
    if (at < start) {
      for (at = start + MIN_TOKEN_LENGTH; at < text.length && isInWord(at); ) at++;
      findTokensIn(text.slice(start, at), start, found);
    }
    start = at + 1;
  }
}

export function findSecrets(text: string, found: Found): void {
  findTokens(text, found);
  if (text.includes('-----')) findPrivateKeys(text, found);
  if (text.includes('@')) findUrlPasswords(text, found);
  findNamedSecrets(text, found);
}
