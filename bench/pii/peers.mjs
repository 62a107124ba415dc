// The peers' detectors, each as `(text) => { type, start, end }[]`. `npm run bench` installs them.

/** Microsoft Presidio's names, which guardrails uses too. */
export const TYPE_OF = {
  EMAIL_ADDRESS: 'EMAIL',
  PHONE_NUMBER: 'PHONE',
  CREDIT_CARD: 'CREDIT_CARD',
  IBAN_CODE: 'IBAN',
  US_SSN: 'US_SSN',
  IP_ADDRESS: 'IP_ADDRESS',
};

export async function langchain() {
  const { detectCreditCard, detectEmail, detectIP } = await import('langchain');
  const detectors = { EMAIL: detectEmail, CREDIT_CARD: detectCreditCard, IP_ADDRESS: detectIP };
  return (text) =>
    Object.entries(detectors).flatMap(([type, detect]) =>
      detect(text).map(({ start, end }) => ({ type, start, end })),
    );
}

/** It reports values, not offsets, so each is looked up in the text. */
export async function guardrails() {
  const { pii, PIIConfig } = await import('@openai/guardrails');
  const config = PIIConfig.parse({});
  return async (text) => {
    const { info } = await pii({}, text, config);
    const spans = [];
    for (const [entity, values] of Object.entries(info.detected_entities)) {
      // An entity that lost an overlap is listed, but absent from the masked text.
      if (!TYPE_OF[entity] || !info.checked_text.includes(`<${entity}>`)) continue;
      for (const value of values) {
        for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length)) {
          spans.push({ type: TYPE_OF[entity], start: at, end: at + value.length });
        }
      }
    }
    return spans;
  };
}
