import { fork } from 'node:child_process';
import { once } from 'node:events';

const WORKER = new URL('worker.mjs', import.meta.url);
const MAX_WAIT_MS = 120_000;

/**
 * A contender idles between its turns. V8 would then shrink its heap, and its next batches would
 * cost up to twice as much as those of a busy process.
 */
const NODE_FLAGS = ['--expose-gc', '--no-memory-reducer'];

/** Node starts in about as long as a batch takes, so a case's contenders start together. */
function startWorker(file, name, contender, execPath) {
  const child = fork(WORKER, [file, name, contender], { execPath, execArgv: NODE_FLAGS });
  return { contender, child, samples: [] };
}

function reply({ child, contender }) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => child.kill('SIGKILL'), MAX_WAIT_MS);
    function onExit(code, signal) {
      clearTimeout(timer);
      reject(new Error(`"${contender}" ended with ${signal ?? `exit code ${code}`}.`));
    }
    child.once('exit', onExit).once('message', (message) => {
      clearTimeout(timer);
      child.off('exit', onExit);
      resolve(message);
    });
  });
}

/** A worker that is told to leave removes its temporary files, where a killed one would not. */
async function stop({ child }) {
  if (!child.connected) return;
  child.send('stop');
  await once(child, 'exit');
}

/**
 * Gives each contender's figures. Contenders take turns, in warm-up too, so that a change of load
 * hits all of them alike.
 */
export async function sample(file, spec, { execPath, share }) {
  const isOwn = spec.measure === 'own';
  const { warmUps = isOwn ? 0 : 10, batches = isOwn ? 3 : 7, batchMs = 120 } = spec;
  const workers = Object.keys(spec.contenders).map((contender) =>
    startWorker(file, spec.name, contender, execPath),
  );
  try {
    await Promise.all(workers.map(reply));
    for (let turn = -Math.ceil(warmUps * share); turn < batches * share; turn++) {
      for (const worker of turn % 2 ? workers.toReversed() : workers) {
        worker.child.send(batchMs);
        const value = await reply(worker);
        if (turn >= 0) worker.samples.push(value);
      }
    }
  } finally {
    await Promise.all(workers.map(stop));
  }
  return Object.fromEntries(workers.map(({ contender, samples }) => [contender, samples]));
}
