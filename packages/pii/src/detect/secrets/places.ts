import { anyOf, eachMatch } from '../../patterns.js';
import type { Scan } from '../scan.js';
import { addUnlessSample } from './samples.js';
import { type Credential, isCredential, isWords } from './values.js';

/** Where a secret stands with no name of its own. The pattern's last group that matches is the secret. */
interface Place {
  /** Plain alternatives that are cheap to look for. One is in every text that has the place. */
  readonly hint: RegExp;
  readonly pattern: RegExp;
  readonly kind: Credential;
}

const ARGUMENT = String.raw`(?:"([^"\n]{1,256})"|'([^'\n]{1,256})'|([^\s"'\x60;|-][^\s"'\x60;|]{0,255}))`;
const QUOTED = String.raw`(?:"([^"\n]{1,256})"|'([^'\n]{1,256})')`;
const REST_OF_COMMAND = String.raw`(?:[^\n|;]|(?<=\\)\n){0,200}?`;

/** A command whose password follows an option, or whatever else `before` matches. */
const command = (names: RegExp, before: RegExp): Place => ({
  hint: names,
  pattern: new RegExp(
    String.raw`\b(?:${names.source})\b${REST_OF_COMMAND}${before.source}${ARGUMENT}`,
    'dg',
  ),
  kind: 'password',
});

const place = (hint: RegExp, kind: Credential, pattern: RegExp | string): Place => ({
  hint,
  kind,
  pattern: new RegExp(pattern, 'dgm'),
});

const COMMANDS: readonly Place[] = [
  command(/mysql(?:dump|admin)?|mariadb|7z/, / -p/),
  command(/sshpass|(?:docker|podman|az|oc|cf|registry) login|mongo(?:sh|dump|restore)/, / -p /),
  command(/sqlcmd|mosquitto_[ps]ub|ipmitool|unzip|zip/, / -P ?/),
  command(/redis-cli/, / -a /),
  command(/ldap(?:search|add|modify)/, / -w /),
  command(/curl/, / (?:-u ?|--user[ =])["']?[^\s:]{1,128}:(?!\d+\s)/),
  command(/lftp/, / -u ?[^\s,]{1,64},/),
  command(/openssl/, / pass:/),
  command(/smbclient/, / -U ?["']?[^\s%]{1,64}%/),
  command(/htpasswd/, / -\w{0,3}b\w{0,3} \S{1,128} \S{1,64} /),
  command(/rabbitmqctl/, / (?:add_user|change_password) \S{1,64} /),
  command(/ConvertTo-SecureString/, / (?:-String )?(?=["'])/),
];
/** Each command above has one of these, and prose has none. */
const COMMAND_HINT = / -[-\w]|SecureS|rabbitmq/;

const OTHERS: readonly Place[] = [
  place(/passw/, 'password', /echo ["']?\w{1,32}:([^\s"']{1,128})["']? ?\| ?(?:sudo )?chpasswd/),
  place(/passw/, 'password', String.raw`echo (?:-n )?${ARGUMENT} ?\|[^\n]{1,120}--password-stdin`),
  place(/sqlplus|oracle:thin:/, 'password', /(?:sqlplus |oracle:thin:)\w{1,32}\/([^\s@]{1,128})@/),
  place(/\/user:/, 'password', /net use [^\n]{0,200}?\/user:\S{1,128} ([^\s/*]\S{0,255})/),
  place(
    /sign\(|verify\(|code\(/,
    'password',
    String.raw`jwt\.(?:sign|verify|encode|decode)\((?:\{[^{}\n]{0,200}\}|[\w.]{1,60}), ?${QUOTED}`,
  ),
  place(/@tcp\(/, 'password', /\w:([^\s:"']{1,128})@tcp\(/),
  // .netrc, .pgpass and network devices
  place(
    /passw/,
    'password',
    /\bmachine \S{1,128}\s{1,16}login \S{1,128}\s{1,16}password (\S{1,256})/,
  ),
  place(
    /43\d:|:\*:/,
    'password',
    /^[\w.*-]{1,128}:(?:[56]43\d|\*):[\w*-]{1,64}:[\w.@*-]{1,64}:(\S{1,256})/,
  ),
  place(
    /passw| secret|snmp-/,
    'password',
    /^ ?(?:(?:enable|username \S{1,64}(?: privilege \d+)?) (?:secret|password)(?: \d)?|snmp-server community) (\S{1,256})/,
  ),
  place(/ key /, 'password', /(?:isakmp|(?:tacacs|radius)-server) key (?:\d )?(\S{1,256})/),
  place(/vault /, 'key', /vault login (?:token=)?([\w.-]{12,256})/),
  place(/IDENTIF/, 'password', String.raw`IDENTIFIED WITH \w{1,40} (?:BY|AS) ${QUOTED}`),
  place(
    /AUTH /,
    'password',
    /(?:^|> )AUTH (?!LOGIN|PLAIN|CRAM|XOAUTH|TLS|SSL)(?:\S{1,64} )?(\S{6,256})\r?$/,
  ),
  place(/redentials:/, 'password', /redentials: [\w.@-]{1,64} \/ (\S{1,256})/),
  // The key of a cipher or a signature
  place(
    /Hmac\(|\.new\(|Fernet\(|KeySpec\(/,
    'key',
    String.raw`(?:Hmac\(["'][\w-]{3,12}["'], ?|(?:hmac\.new|AES\.new|Fernet|SecretKeySpec)\()b?${QUOTED}`,
  ),
  // A user's name and password as two arguments
  place(
    /uth ?=|uth ?\(|entials?\(|login\(|onnect(?:ion)?\(|PDO\(/,
    'password',
    String.raw`(?:[aA]uth ?=? ?\(|Credentials?\(|\blogin\(|(?:getConnection|mysqli?_connect|PDO)\([^,\n]{1,200}, ?)["'][^"'\n]{1,128}["'], ?${QUOTED}`,
  ),
  // Headers and queries
  place(/earer |EARER /, 'key', /(?:[bB]earer|BEARER) ([\w.~+/|:-]{12}[\w.~+/|:-]*(?<![.:])=*)/),
  place(
    /uthoriz/,
    'key',
    /uthorization["']?[:=,]? ?=? ?["']?[A-Za-z-]{3,12} ([\w.~+/:-]{8}[\w.~+/:-]*(?<![.:])=*)/,
  ),
  place(/sig=|Signature=/, 'key', /[?&;](?:sig|(?:X-\w{3,4}-)?Signature)=([\w%+/=~-]{12,1024})/),
  place(
    /ookie:/,
    'key',
    /(?:[sS]ess|SESS|sid|SID)(?<=ookie: [^\n]{0,200})\w{0,16}=([^\s;"']{12,4096})/,
  ),
  place(/"kty"/, 'maybe-key', /"(?:[dpqk]|d[pq]|qi)": ?"([\w-]{20,4096})"/),
  place(
    /mnemonic|MNEMONIC| phrase/,
    'key',
    /(?:mnemonic|MNEMONIC|phrase)(?: is)?["']? ?[:= ] ?["']?([a-z]{3,8}(?: [a-z]{3,8}){11,23})\b/,
  ),
];
const hintsOf = (places: readonly Place[]): string[] => [
  ...new Set(places.flatMap(({ hint }) => hint.source.split('|'))),
];
const endsInMark = (hint: string): boolean => /[(=:]$/.test(hint);
const COMMAND_NAMES = new RegExp(anyOf(COMMANDS.map(({ hint }) => hint)), 'g');
/** Prose has few such marks, so finding them and looking back costs next to nothing. */
const MARKED_HINTS = new RegExp(`[(=:](?<=(${hintsOf(OTHERS).filter(endsInMark).join('|')}))`, 'g');
const WORD_HINTS = new RegExp(
  hintsOf(OTHERS)
    .filter((hint) => !endsInMark(hint))
    .join('|'),
  'g',
);
const SEED_PHRASE = /^(?!.*\b(?:the|and|for|are|was)\b)(?:[a-z]+ ){11}/;

/** Finds the secrets of commands, headers and settings files that give them no name. */
export function findInPlaces(scan: Scan): void {
  const { text } = scan;
  const seen = new Set<string>();
  if (COMMAND_HINT.test(text)) eachMatch(COMMAND_NAMES, text, ([name]) => seen.add(name));
  eachMatch(MARKED_HINTS, text, ([, hint]) => seen.add(hint as string));
  eachMatch(WORD_HINTS, text, ({ 0: hint, index }) => {
    seen.add(hint);
    // Two hints may share a space, as in "vault secret".
    WORD_HINTS.lastIndex = index + 1;
  });
  if (seen.size === 0) return;
  const hints = [...seen].join('\n');
  for (const { hint, pattern, kind } of [...COMMANDS, ...OTHERS]) {
    if (!hint.test(hints)) continue;
    eachMatch(pattern, text, ({ indices = [] }) => {
      const [start, end] = indices.findLast((range) => range !== undefined) ?? [0, 0];
      const value = text.slice(start, end);
      if (isCredential(value, kind, 'literal') || SEED_PHRASE.test(value))
        addUnlessSample(scan, start, end);
    });
  }
}

/** After a user's name, or a long token in its place. */
const URL_PASSWORD =
  /:\/\/(?:[^\s/:"'<>]{0,128}:|(?=[a-z\d]{32,256}@))([^\s/"<>]{1,256})@(?=[\w[])/gi;
/** What docs and tests write for a password, and a port before a query. */
const URL_STAND_IN = /^(?:p|pw|pass|bar|baz|foo|abc|xyz|test|[a-z]{1,3}|\d{1,5}[?,].*)$/i;

export function findUrlPasswords(scan: Scan): void {
  if (!scan.text.includes('@')) return;
  eachMatch(URL_PASSWORD, scan.text, ({ 0: whole, 1: password = '', index }) => {
    if (URL_STAND_IN.test(password) || !isCredential(password, 'password', 'literal')) return;
    const end = index + whole.length - 1;
    addUnlessSample(scan, end - password.length, end);
  });
}

const SECRET_KIND = /kind(?:: Secret\r?$|": ?"Secret")/m;
const SECRET_DATA = /^( *)"?(?:data|stringData)"?:(?: \{)?\r?\n/gm;
const DATA_ENTRY = /( *)"?[\w.-]{1,253}"?: +["']?([^\s"']*)[^\n]*\n?/dy;

/** Every value of a Kubernetes Secret is one, whatever its key. */
export function findKubernetesSecrets(scan: Scan): void {
  if (!SECRET_KIND.test(scan.text)) return;
  let offset = 0;
  for (const manifest of scan.text.split(/(?=^---)/m)) {
    if (SECRET_KIND.test(manifest)) findInManifest(scan, manifest, offset);
    offset += manifest.length;
  }
}

function findInManifest(scan: Scan, manifest: string, offset: number): void {
  eachMatch(SECRET_DATA, manifest, ({ 0: heading, 1: indent = '', index }) => {
    DATA_ENTRY.lastIndex = index + heading.length;
    for (let entry; (entry = DATA_ENTRY.exec(manifest)); ) {
      const { 1: ownIndent = '', 2: value = '' } = entry;
      if (ownIndent.length <= indent.length) return;
      SECRET_DATA.lastIndex = DATA_ENTRY.lastIndex;
      const [start, end] = entry.indices?.[2] ?? [0, 0];
      const isPlainSetting = isWords(value) && !/[\d=]/.test(value);
      if (isPlainSetting || !isCredential(value, 'password', 'literal')) continue;
      scan.add('SECRET', offset + start, offset + end);
    }
  });
}
