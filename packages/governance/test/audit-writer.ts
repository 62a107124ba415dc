// A process that appends to the log at argv[2], argv[3] calls from each of four concurrent loops.
import { Kernel, kernelFunction } from 'kernel-filters';
import { auditFilter } from 'kernel-filters/governance';

const [path, calls] = process.argv.slice(2);
const kernel = new Kernel({ filters: [auditFilter({ path })] });
const ping = kernelFunction({ name: 'ping', execute: () => 'pong' });

process.once('message', () => {
  process.disconnect();
  for (let loop = 0; loop < 4; loop++) void repeat();
});
process.send('ready');

async function repeat() {
  for (let i = 0; i < Number(calls); i++) await kernel.invoke(ping);
}
