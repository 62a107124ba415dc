import { eachMatch, matchAt } from '../../patterns.js';
import type { Scan } from '../scan.js';
import { lazy } from '../vocabulary.js';
import { isFiller, isWords } from './values.js';

/** Tokens that their issuers mark with a prefix. Each ends in one open run, which keeps it linear. */
const PREFIXED = [
  /sk-[\w-]{20,}/, // OpenAI, Anthropic, OpenRouter, DeepSeek
  /(?:[sr]k_(?:live|test|prod)|whsec|ak_live|pdl_(?:live|sdbx)_apikey)_[\w+/]{16,}/, // Stripe, Clerk, Paddle
  /(?:gh[pousr]|github_pat)_[\w+/=-]{30,}(?:\.[\w-]{8,}){0,2}/,
  /gl(?:pat|ptt|dt|rt|cbt|sa|c|ft|imt|agent|oas|soat|ffct)[-_][\w+/=-]{20,}(?:\.[\da-z]{2,9}){0,2}/, // GitLab, Grafana
  /(?:xoxe\.)?x(?:ox[abcdeoprs]|app)-[\w-]{10,}/, // Slack
  /(?:A(?:KIA|SIA|BIA|CCA)|A3T[A-Z\d])[A-Z\d]{16}\b/, // AWS
  /(?:ABSK|bedrock-api-key-|(?:IQoJ|FQoG|FwoG)[a-zA-Z\d]{4})[\w+/=]{60,}/, // Bedrock, AWS sessions
  /(?:AIza|GOCSPX-|ya29\.(?:[a-z]\.)?|AQ\.Ab|1\/\/0)[\w-]{24,}/, // Google
  /(?:hf|api_org|npm|gsk|r8|lin_api|ntn|secret|sbp|do[opr]_v1|shp(?:at|ca|pa|ss)|rubygems|fw|jina|rnd|nfp|vc[ipkar]|ph[xs]|pnu|sgp|rdme|tfp|wandb_v1|napi|rpa|xau|bkua|bkaa|sq[uap]|CCIPAT|shippo_(?:live|test)|duffel_(?:live|test)|mlsn)_[A-Za-z\d]\w{23,}/,
  /(?:xai|pplx|nvapi|tvly|csk|fc|xkeysib|xsmtpsib|PMAK|NRAK|NRII|NRAA|sq0(?:atp|csp)|AGE-SECRET-KEY|CFPAT|FLWSECK(?:_TEST)?|tskey|HRKU|pul|waka|pat-(?:na|eu)\d|v1\.0(?=-[\da-f]{24}-))-[\w-]{22,}/,
  /(?:pypi-Ag[EN]|AT(?:ATT3|CTT3|BB)|hv[sbr]\.|dp\.(?:pt|st|sa|ct)\.|sntry[su]_|lsv2_|pcsk_|sb_secret_|figd_|dckr_(?:pat|oat)_|pscale_(?:tkn|pw|oauth)_|fo1_|ops_eyJ|sha256~|AstraCS:|tgp_v1_|sl\.(?:u\.)?(?=[\w-]{100})|CLOJARS_|AKCp|cmVmdGtu|eyJrIjoi|EZ[AT]K|GR1348941)[\w+/=-]{20,}/,
  /(?:fm[12][ar]?_|EAA[A-Za-z]|A{19}[A-Z](?=[\w%]{0,12}[b-z]))[\w+/=%-]{80,}/, // Fly, Meta, Square, X
  /sk_[A-Za-z\d]{32,}/, // ElevenLabs and others
  /SG\.[\w-]{16,32}\.[\w-]{16,}/, // SendGrid
  /(?:SK|key-|dapi)[\da-f]{32}\b/, // Twilio, Mailgun, Databricks
  /[\da-f]{32}-us\d\d?\b/, // Mailchimp
  /re_[A-Za-z\d]{8}_[A-Za-z\d]{24}\b/, // Resend
  /pat[A-Za-z\d]{14}\.[\da-f]{64}/, // Airtable
  /LTAI[A-Za-z\d]{12,20}\b|AKID[A-Za-z\d]{32}\b/, // Alibaba, Tencent
  /[A-Za-z\d]{14}\.atlasv1\.[\w=-]{60,}/, // Terraform
  /[\w.~-]{3}\dQ~[\w.~-]{31,34}/, // Microsoft Entra
  /[A-Za-z\d]{52}JQQJ99[A-Za-z\d]{18,}/, // Azure
  /dt0[a-z]\d\d\.[A-Z\d]{8,24}\.[A-Z\d]{64}/, // Dynatrace
  /sk\.eyJ[\w-]{40,}\.[\w-]{20,}/, // Mapbox
  /[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,40}\b/, // Discord
  /\d{8,10}:AA[\w-]{33}\b/, // Telegram
  /A3-[A-Z\d]{6}-[A-Z\d]{6}(?:-?[A-Z\d]{5}){4}/, // 1Password
  /access_token\$production\$\w{16}\$[\da-f]{32}/, // Braintree
  /eyJ(?<![\w-]eyJ)[\w-]{8,}\.[\w-]{2,}\.[\w-]*(?:\.[\w-]+){0,2}/, // JWT, JWE
  /LS0tLS1CRUdJTiB(?:QUklWQVRF|SU0EgUFJJ|FQyBQUklW|PUEVOU1NI)[\w+/=]{40,}/, // a private key in base64
  /hooks\.slack\.com\/(?:services|workflows|triggers)\/[\w/]{20,}/,
  /discord(?:app)?\.com\/api\/webhooks\/[\w/-]{40,}/,
  /(?:webhook\.office\.com\/webhookb2|hooks\.zapier\.com\/hooks\/catch)\/[\w@/-]{12,}/,
];
/** The hashes of crypt(3), bcrypt, Argon2, Django and LDAP. */
const PASSWORD_HASH =
  /\$(?:2[abxy]\$\d\d|[156y]|apr1|argon2(?:id|i|d)|scrypt|pbkdf2[\w-]{0,8})\$[\w./+=,$]{20,}|pbkdf2_sha\d{1,3}\$[\w+/=$]{30,}|\{S?SHA\d{0,3}\}[\w+/=]{20,}/;

/** V8 keeps a stack entry for each step of `x{20,}`, which overflows, and none for `x{20}x*`. */
const unrolled = ({ source }: RegExp): string =>
  source.replace(/(\[[^\]]+\]|\\w)\{(\d+),\}/g, '$1{$2}$1*');
const tokenPattern = lazy(() => {
  const prefixed = PREFIXED.map(unrolled).join('|');
  return new RegExp(String.raw`(?:\b|(?<=_|/bot))(?:${prefixed})|${unrolled(PASSWORD_HASH)}`, 'g');
});

/** A prefix in the middle of base64 data is chance. */
const INSIDE_DATA = /[A-Za-z\d+/]{24}[+/_-]$|sha\d{1,3}-[\w+/]*$|h1:[\w+/]*$/;
const MIN_TOKEN_LENGTH = 15;
/** Paths and most identifiers lack this, and no random token does. */
const MAY_BE_RANDOM = /\d|[A-Z]{2}|[a-z]{20}|[A-Z][a-z][A-Z]/;

function isToken(token: string, before: string): boolean {
  if (/^(?:hooks|discord|webhook|AGE)/.test(token)) return !isFiller(token.slice(-16));
  if (INSIDE_DATA.test(before) && !isWords(before)) return false;
  const body = token.slice(token.length > 40 ? 16 : 4);
  return (
    MAY_BE_RANDOM.test(body) && !isWords(body) && !/(?:x{8}|X{8}|\.{3})$/.test(token.slice(-8))
  );
}

function findTokensIn(scan: Scan, start: number, end: number): void {
  const word = scan.text.slice(start, end);
  if (!MAY_BE_RANDOM.test(word)) return;
  eachMatch(tokenPattern(), word, ({ 0: token, index }) => {
    if (!isToken(token, word.slice(Math.max(0, index - 96), index))) return;
    scan.add('SECRET', start + index, start + index + token.length);
  });
}

/** Only a long word can hold a token. Looking for one backwards skips most characters of prose. */
export function findTokens(scan: Scan): void {
  const { text } = scan;
  const isInWord = (at: number): boolean => text.charCodeAt(at) > 34;
  for (let start = 0; start + MIN_TOKEN_LENGTH <= text.length; ) {
    let at = start + MIN_TOKEN_LENGTH - 1;
    while (at >= start && isInWord(at)) at--;
    if (at < start) {
      for (at = start + MIN_TOKEN_LENGTH; at < text.length && isInWord(at); ) at++;
      findTokensIn(scan, start, at);
    }
    start = at + 1;
  }
}

const KEY_HEADER = /-----BEGIN [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)?-----|Private-Lines: \d+/g;
const KEY_FOOTER = /-----END [A-Z\d ]{0,40}-----/y;
const KEY_LINE = /\s{0,16}[A-Za-z\d+/=]{16}[A-Za-z\d+/=]*/y;
const KEY_DATA = /[A-Za-z\d+/]{16}/;
const KEY_PREAMBLE = 200;

/** A key that was cut short has no footer, and ends with its last line of base64. */
export function findPrivateKeys(scan: Scan): void {
  const { text } = scan;
  if (!text.includes('-----') && !text.includes('Private-Lines')) return;
  eachMatch(KEY_HEADER, text, ({ 0: header, index: start }) => {
    const body = start + header.length;
    let end = body;
    const dashes = header[0] === '-' ? text.indexOf('-----', body) : -1;
    const footer = dashes < 0 ? '' : matchAt(KEY_FOOTER, text, dashes);
    if (footer) end = dashes + footer.length;
    else for (let line; (line = matchAt(KEY_LINE, text, end)); ) end += line.length;
    // Code that reads keys has the two lines with no key between them.
    const data = KEY_DATA.exec(text.slice(body, Math.min(end, body + KEY_PREAMBLE)));
    if (data && !isWords(data.input.slice(data.index, data.index + 64)))
      scan.add('SECRET', start, end);
  });
}
