// Usage: npm run bench -- [--quick] [--no-build] [--this-node] [suite | suite/case ...]
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { cpus, loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { build, install, NODE_24 } from './lib/setup.mjs';

const flag = { type: 'boolean' };
const { values: flags, positionals: wanted } = parseArgs({
  options: { quick: flag, 'no-build': flag, 'this-node': flag },
  allowPositionals: true,
});

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const rounded = (value) => Number(value.toPrecision(3));

function reply(child) {
  return new Promise((resolve, reject) => {
    const onExit = () => reject(new Error(`"${child.spawnargs.at(-1)}" failed.`));
    child.once('exit', onExit).once('message', (message) => {
      child.off('exit', onExit);
      resolve(message);
    });
  });
}

/** Contenders take turns, in warm-up too, so that a change of load hits all of them alike. */
async function sample(file, { name, contenders, measure, batchMs = 200, ...counts }) {
  const isOwn = measure === 'own';
  const { warmUps = isOwn ? 0 : 12, batches = isOwn ? 3 : 11 } = counts;
  const share = flags.quick ? 0.4 : 1;
  const execPath = flags['this-node'] ? process.execPath : NODE_24;
  const workers = [];
  try {
    for (const contender of Object.keys(contenders)) {
      const child = fork(new URL('lib/worker.mjs', import.meta.url), [file, name, contender], {
        execPath,
        execArgv: ['--expose-gc'],
      });
      workers.push({ contender, child, samples: [] });
      await reply(child);
    }
    for (let turn = -Math.ceil(warmUps * share); turn < batches * share; turn++) {
      for (const { child, samples } of turn % 2 ? workers.toReversed() : workers) {
        child.send(batchMs);
        const value = await reply(child);
        if (turn >= 0) samples.push(value);
      }
    }
  } finally {
    for (const { child } of workers) if (child.kill()) await once(child, 'exit');
  }
  return Object.fromEntries(workers.map(({ contender, samples }) => [contender, samples]));
}

/** Against several rivals, the best one counts. The ratio is the median of the turns' own ratios. */
function judge({ of, to, atMost }, samples) {
  const [best] = [to].flat().toSorted((a, b) => median(samples[a]) - median(samples[b]));
  const ratio = rounded(median(samples[of].map((value, turn) => value / samples[best][turn])));
  return { of, to: best, ratio, atMost, isMet: atMost === undefined || ratio <= atMost };
}

async function runCase(suite, file, spec) {
  const { name, title, measure = 'cpu', targets = [] } = spec;
  const unit = spec.unit ?? `µs of ${measure === 'cpu' ? 'CPU' : 'wall time'}`;
  const samples = await sample(file, spec);
  const medians = Object.entries(samples).map(([key, values]) => [key, rounded(median(values))]);
  const verdicts = targets.map((target) => judge(target, samples));
  console.log(`\n${suite}/${name}: ${title} (${unit})`);
  for (const [key, value] of medians)
    console.log(`  ${key.padEnd(40)}${String(value).padStart(10)}`);
  for (const { of, to, ratio, atMost, isMet } of verdicts) {
    const target = atMost === undefined ? '' : `, target ${atMost}x: ${isMet ? 'met' : 'MISSED'}`;
    console.log(`  => ${of} / ${to} = ${ratio}x${target}`);
  }
  return { suite, name, title, unit, medians: Object.fromEntries(medians), verdicts };
}

install();
if (!flags['no-build']) build();
const results = [];
for (const fileName of readdirSync(new URL('suites', import.meta.url))) {
  const suite = fileName.replace('.mjs', '');
  if (wanted.length > 0 && !wanted.some((name) => name.split('/')[0] === suite)) continue;
  const file = new URL(`suites/${fileName}`, import.meta.url).href;
  for (const spec of (await import(file)).default) {
    const isWanted = wanted.includes(suite) || wanted.includes(`${suite}/${spec.name}`);
    if (isWanted || wanted.length === 0) results.push(await runCase(suite, file, spec));
  }
}
if (results.length === 0) throw new Error(`No case is named ${wanted.join(' or ')}.`);

const missed = results.flatMap(({ verdicts }) => verdicts).filter(({ isMet }) => !isMet).length;
const machine = `${cpus().length} x ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}`;
console.log(`\n${machine}. Targets missed: ${missed}.`);
mkdirSync(new URL('results', import.meta.url), { recursive: true });
writeFileSync(
  new URL('results/latest.json', import.meta.url),
  JSON.stringify({ machine, results }),
);
