import { eachMatch } from '../span.js';

/**
 * What the words near a number call it. `CALL` is a verb such as "reach". `ID` and `AMOUNT` say that
 * it is not personal, and count only when they stand straight before it.
 */
export type LabelKind = 'PHONE' | 'CALL' | 'CREDIT_CARD' | 'US_SSN' | 'ID' | 'AMOUNT';

export interface Label {
  readonly kind: LabelKind;
  /** How many words of substance stand between the label and the number. */
  readonly distance: number;
}

const VOCABULARY: Readonly<Record<LabelKind, string>> = {
  PHONE: `(?:tele|cell|mobile|home|work|smart)?phones?(?:no|number)? tel tele ph tlf tfno tél
    t[eé]l[eé](?:f[oó]n|phon|fax)[a-zé]* mob mobiles? mobil[a-z]* m[oó]vil cell cellulare? celular
    telem[oó]vel fone fax landline hotline helpline whatsapp wa\\.me (?<![\\w"'/])[tmfp](?=:\\s) viber sms msisdn gsm handy[a-z]*
    rufnummer festnetz portable puhelin[a-z]* pager voicemail caller(?:\\sid)? callback тел телефон[а-я]* моб
    هاتف טלפון फ़?ोन`,
  CALL: `call(?:s|ed|ing)? contact(?:s|ed)? reach(?:able|ed\\s(?:at|on))? ring dial(?:l?ed)? text(?:s|ed)?
    messages?\\s(?:me|us|to|on|at) answering desk office (?:my|her|his|our|your|their|new)\\snumber ll[aá]m[ae][a-z]*
    appel[a-z]* joindre joignable anruf[a-z]* ruf(?:en)? erreich[a-z]* kontakt[a-z]* contacto
    chiam[a-z]* lig(?:ue|ar) bel(?:len)? zadzwo[a-zń]* (?:по)?звон[а-я]*`,
  CREDIT_CARD: `(?:credit|debit|master)?cards?(?:no|number)? cc ccn ccnum pan visa amex maestro
    discover diners jcb unionpay american\\sexpress (?:kredit)?karten?(?:nummer)? carte tarjeta
    carta cart[aã]o kaart[a-z]* kart[ay] карт[аыуе]`,
  US_SSN: `ssns? ss social soc\\.?\\s?sec itin tin taxpayer(?:\\sid[a-z]*)?
    (?:tax|national|government|personal)\\sid[a-z]*`,
  ID: `order invoice tracking ref reference ticket (?<!in\\s)case serial sku part model item product
    isbn issn ean upc gtin imei ids? uuid identifier account acct routing policy claim booking
    confirmation transaction txn receipt shipment parcel po batch lot licen[cs]e passport permit
    patent mrn npi ein vat iva record version build (?<!area\\s|country\\s)code zip postcode hash
    (?:gift|loyalty|library|membership|id|sim)\\scard bestell[a-z]* rechnung[a-z]* commande facture
    pedido factura`,
  AMOUNT: `timestamp time ts epoch date created updated amount total price balance costs? count size
    bytes duration population seed pid`,
};
/** These scripts put no space around a word. */
const UNSPACED: Partial<Record<LabelKind, string>> = {
  PHONE: '|电话|電話|手机|手機|携帯|전화|휴대폰|연락처|☎|📞|📱',
  CREDIT_CARD: '|卡号|卡號|信用卡|カード|카드',
};

const KINDS = Object.keys(VOCABULARY) as LabelKind[];
const LETTER = 'a-zà-öø-ÿа-я';
const LABEL = new RegExp(
  KINDS.map((kind) => {
    const words = VOCABULARY[kind].split(/\s+/).join('|');
    return `((?<![${LETTER}])(?:${words})(?![${LETTER}])${UNSPACED[kind] ?? ''})`;
  }).join('|'),
  'g',
);

const WORD = new RegExp(`[${LETTER}]+`, 'g');
const FILLERS = new Set(
  `number numbers no nr num nummer numero número numéro is was are s it at on to or and me us him
  her them my our your the a an back directly via of security home work primary secondary main
  value ist est es al au unter op il le`.split(/\s+/),
);
/** "Order no. 5" names the number; "about my order on 555 0132" does not. */
const NAMES_IT = /^(?:[^a-z\d,;\n]|(?<=:\W{0,3})\n|number|num|no|nr|is|was|of|at(?=\W*[:=]))*$/;
/** "The phone number on my account is" names a phone number. */
const QUALIFIES = /^[a-z ]* (?:on|for|of|with|to|in) [a-z ]*(?:is|was|:)\W*$/;
const OTHER_FIELD = /[,;|&\n\d][^,;|&\n\d]*[a-z]["'*]* ?[:=][\s"'*[]*$/;
const REACH = 72;

/** `phoneNumber` and `PHONE_NUMBER` read as "phone number". */
const toWords = (text: string): string =>
  text
    .replace(/(?<=[a-z])(?=[A-Z][a-zD])/g, ' ')
    .replaceAll('_', ' ')
    .replace(/whats app/i, 'whatsapp')
    .toLowerCase();

const kindOf = (match: RegExpExecArray): LabelKind =>
  KINDS.find((_, i) => match[i + 1] !== undefined) as LabelKind;

function labelAtEnd(words: string): Label | undefined {
  const matches: RegExpExecArray[] = [];
  eachMatch(LABEL, words, (match) => matches.push(match));
  let nearer: Label | undefined;
  for (const match of matches.reverse()) {
    const kind = kindOf(match);
    const gap = words.slice(match.index + match[0].length);
    if (kind === 'ID' || kind === 'AMOUNT') {
      if (NAMES_IT.test(gap)) nearer ??= { kind, distance: 0 };
      continue;
    }
    const distance = (gap.match(WORD) ?? []).filter((word) => !FILLERS.has(word)).length;
    if (distance > 0 && OTHER_FIELD.test(gap)) break;
    if (kind === 'CALL') {
      nearer ??= { kind, distance };
      continue;
    }
    const outranks =
      nearer?.kind === 'CALL' ? distance <= 1 : nearer?.kind === 'ID' && QUALIFIES.test(gap);
    return !nearer || outranks ? { kind, distance } : nearer;
  }
  return nearer;
}

/** The nearest label between two offsets. */
export function labelBefore(text: string, from: number, at: number): Label | undefined {
  const isCut = at - from > REACH;
  const window = text.slice(isCut ? at - REACH : from, at);
  return labelAtEnd(toWords(isCut ? window.replace(/^[a-z]{1,12}/i, '') : window));
}

/** The kinds of all the labels in a sentence. */
export function kindsIn(sentence: string): Set<LabelKind> {
  const kinds = new Set<LabelKind>();
  eachMatch(LABEL, toWords(sentence), (match) => kinds.add(kindOf(match)));
  return kinds;
}

/** The label that a table's column heading is. */
export function labelOfHeading(heading: string): Label | undefined {
  const label = labelAtEnd(toWords(heading));
  return label && label.distance < 2 ? { kind: label.kind, distance: 0 } : undefined;
}
