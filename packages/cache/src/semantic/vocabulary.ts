/** Crude, but the same on both sides of a comparison. */
export function stem(word: string): string {
  if (word.length <= 3) return word;
  return word
    .replace(/(?<=..)ie[sd]$/, 'y')
    .replace(/(?<=..[^s])s$/, '')
    .replace(/(?<=...)(?:ing|ed|e)$/, '')
    .replace(/(?<=..)([^aeiou])\1$/, '$1');
}

const wordsOf = (list: string): string[] => list.trim().split(/\s+/);
const stemsOf = (list: string): ReadonlySet<string> => new Set(wordsOf(list).map(stem));

/** Words that carry neither a question's subject nor who does what to whom. Not stemmed. */
export const FILLERS: ReadonlySet<string> = new Set(
  wordsOf(`a an the this that these those some any there it its s m re ve d ll
  am is are was were be been being do does did has have had can could may might must shall should
  will would able possible what which how why when where who whom whose
  please kindly thanks thank hi hello hey just also exactly really tell know wondering like
  my your our you`),
);

/** Words that give their neighbours a role. They count for word order, and not as a subject. */
export const LINKS = stemsOf(`to from into onto in on at of for by with as than and or if about via
  using while during i he she they we`);

/** Words that an identifier follows. */
export const ID_LABELS = stemsOf(`id code user username login account customer order ticket invoice
  booking reference ref sku coupon voucher project repo branch table file host`);

export const OBJECT_PRONOUNS: ReadonlyMap<string, string> = new Map([
  ['me', 'i'],
  ['him', 'he'],
  ['them', 'they'],
  ['us', 'we'],
]);

/** English, then the commonest of other languages. Scripts without spaces are matched anywhere. */
export const NEGATION = new RegExp(
  `(?<![\\p{L}\\p{M}])(?:${wordsOf(`not no non never none nothing nobody nowhere neither nor without
  except excluding unless cannot hardly dont doesnt didnt cant wont isnt arent wasnt werent hasnt
  havent shouldnt couldnt wouldnt nicht kein\\p{L}* nie ohne pas jamais sans aucune? nunca sin sem
  não senza mai niet geen zonder inte ikke bez değil не нет без ні لا ليس לא नहीं không tidak 안
  `).join('|')})(?![\\p{L}\\p{M}])|n['’]t(?!\\p{L})|[不没沒無无非未别않못없]|ない|ません|ไม่`,
  'giu',
);

/** Two words that differ only in one of these, as in `lock` and `unlock`, mean different things. */
export const PREFIX =
  /^(?:anti|counter|hyper|hypo|under|over|inter|intra|down|post|non|dis|mis|out|pre|un|up|de|en|ex|il|im|in|ir|re|a)/;

/** Each line is one choice. `|` parts its alternatives, and the words of one alternative agree. */
const CHOICES = `
  what which how | why | when | where | who whom whose
  is are am | was were | will
  do does | did
  can could may | must | should
  i my we our | he his | she her | they their
  to into onto | from
  and | or
  all every | some | only
  on enable activate | off disable deactivate
  in inside indoor | out outside outdoor
  up increase raise rise higher more above over gain grow | down decrease reduce lower fall drop less fewer below under lose shrink
  max maximum most highest largest biggest longest | min minimum least lowest smallest shortest
  before earlier early ahead | after later late | during while
  vor avant antes prima przed voor innan önce до перед | nach après después depois dopo po na efter sonra после
  first earliest oldest | last latest newest
  next upcoming | previous last past | current
  start begin launch resume | stop end finish quit cancel | pause suspend
  open | close shut
  add create insert attach | remove delete erase | edit change update rename
  allow permit approve accept grant | deny reject refuse decline revoke ban forbid prohibit block prevent
  include cover | exclude omit
  show reveal visible | hide hidden
  buy purchase | sell | rent lease
  send | receive
  lend | borrow
  push | pull
  read | write
  deposit | withdraw withdrawal
  credit | debit
  backup | restore
  login signin | logout signout | signup
  arrive arrival | depart departure leave
  win won winner | lose lost loser
  pass succeed success | fail failure
  love | hate
  true correct right | false wrong | left
  good better best well great positive | bad worse worst poor poorly awful terrible negative
  safe safely harmless | dangerous harmful toxic risky
  pro pros advantage benefit | con cons drawback downside
  same similar similarity | different difference
  cheap cheaper cheapest | expensive | free | paid
  fast faster fastest quick quickly | slow slower slowest slowly
  big bigger large larger | small smaller
  long longer tall | short shorter brief
  high | low
  hot warm heat | cold cool
  new newer young younger | old older
  easy easier simple | hard harder difficult
  light | dark | heavy
  strong | weak
  full | empty | part partial
  mild minor | severe major serious
  public | private
  required mandatory | optional
  temporary temporarily | permanent permanently
  automatic automatically | manual manually
  formal | casual
  local domestic | remote international foreign abroad
  gross | net
  profit | loss
  ascending | descending
  horizontal horizontally | vertical vertically
  top | bottom
  front forward | back backward rear
  north northern | south southern | east eastern | west western
  uppercase | lowercase
  odd | even
  plus sum | minus subtract | times multiply | divide
  man men male boy | woman women female girl
  father dad | mother mum mom | son | daughter | brother | sister | husband | wife
  adult | child children kid | baby infant
  today tonight | tomorrow | yesterday
  morning | afternoon | evening | night
  minute | hour hourly | day daily | week weekly | month monthly | year yearly annual annually
  weekday | weekend
  monday | tuesday | wednesday | thursday | friday | saturday | sunday
  january | february | march | april | may | june | july | august | september | october | november | december
  spring | summer | autumn | winter
  mm | cm | meter metre | km kilometer kilometre | inch | foot feet | yard | mile
  mcg | mg milligram | gram | kg kilogram | ounce oz | pound lb lbs | ml | liter litre | gallon | cup | teaspoon tsp | tablespoon tbsp
  kb | mb | gb | tb
  celsius | fahrenheit | kelvin
  dollar usd | euro eur | pound gbp | yen jpy
  red | green | blue | yellow | black | white`;

/** One alternative of a choice. Words that agree share the same object. */
export interface Alternative {
  readonly choice: number;
}

/** For each stem, the alternatives that it stands for. */
export const ALTERNATIVES = new Map<string, Alternative[]>();
for (const [choice, line] of CHOICES.trim().split('\n').entries()) {
  for (const list of line.split('|')) {
    const alternative = { choice };
    for (const word of stemsOf(list)) {
      ALTERNATIVES.set(word, [...(ALTERNATIVES.get(word) ?? []), alternative]);
    }
  }
}
