import { fork } from 'node:child_process';
import { once } from 'node:events';

/** Starts a TypeScript program, and waits for its first message. */
export async function startProcess(url, args = []) {
  const child = fork(url, args, { execArgv: ['--import', 'tsx'] });
  const exited = once(child, 'exit');
  const died = exited.then(([code]) => Promise.reject(new Error(`${url} exited with ${code}`)));
  died.catch(() => {});
  const nextMessage = async () => (await Promise.race([once(child, 'message'), died]))[0];
  await nextMessage();
  return { child, exited, nextMessage };
}
