// The faulty model, in its own process so that the client's heap and handles are its own.
import { startTestServer } from 'kernel-filters/testing';
import { seeded } from './seeded.js';

const random = seeded(Number(process.argv[2]));
const FAULTS = [
  { status: 429, retryAfterMs: 5 },
  { status: 500 },
  'reset',
  'stall',
  'cut',
] as const;
const FAULT_RATE = 0.05;
const ROUNDS = 2;

const server = await startTestServer(
  (body) => {
    const sent = JSON.stringify(body);
    const [run, ...others] = new Set(sent.match(/run-\d+/g));
    if (others.length > 0)
      return { fault: { status: 400, message: 'LEAK: two runs in one request' } };
    if (sent.includes('@example.com'))
      return { fault: { status: 400, message: 'LEAK: an address' } };
    const fault = random() < FAULT_RATE ? FAULTS[Math.floor(random() * FAULTS.length)] : undefined;
    const round = (sent.match(/"tool_call_id"|"function_call_output"/g)?.length ?? 0) / 2;
    if (round >= ROUNDS) return { text: `Sent ${run} to <EMAIL_1> just now.`, fault };
    const toolCalls = [0, 1].map((n) => ({
      name: 'mail-send',
      arguments: { run, step: `${round}.${n}`, to: '<EMAIL_1>' },
    }));
    return { toolCalls, fault };
  },
  { record: false },
);

process.on('message', () => process.send?.(server.pending));
process.on('disconnect', () => void server.close());
process.send?.(server.baseURL);
