/** Made up, and assembled here so that secret scanners find nothing in the source. */
const filler = (length, alphabet = 'aB3dE7gH1jK9mN2pQ5sT8vW4yZ6') =>
  Array.from({ length }, (_, i) => alphabet[(i * 7) % alphabet.length]).join('');
const base64 = (data) => Buffer.from(JSON.stringify(data)).toString('base64url');
const fence = (word) => `-----${word} RSA PRIVATE` + ' KEY-----';

export const API_KEY = ['sk', 'proj', filler(48)].join('-');
export const PRIVATE_KEY = [fence('BEGIN'), filler(64), filler(40), fence('END')].join('\n');
export const RANDOM = filler(40);

export const TOKENS = {
  OpenAI: API_KEY,
  Anthropic: ['sk', 'ant', 'api03', filler(90)].join('-'),
  Stripe: ['sk', 'live', filler(24)].join('_'),
  GitHub: ['ghp', filler(36)].join('_'),
  'fine-grained GitHub': ['github', 'pat', filler(22), filler(59)].join('_'),
  GitLab: ['glpat', filler(20)].join('-'),
  Slack: ['xoxb', '1234567890', '1234567890123', filler(24)].join('-'),
  AWS: ['AK', 'IA', filler(16, 'ABCDEFGH234')].join(''),
  Google: ['AI', 'za', filler(35)].join(''),
  'Hugging Face': ['hf', filler(34)].join('_'),
  npm: ['npm', filler(36)].join('_'),
  SendGrid: ['SG', filler(22), filler(43)].join('.'),
  Telegram: ['123456789', `AA${filler(33)}`].join(':'),
  JWT: [base64({ alg: 'HS256' }), base64({ sub: '7' }), filler(43)].join('.'),
  'private key': PRIVATE_KEY,
};
