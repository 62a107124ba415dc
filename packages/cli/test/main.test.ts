import { expect, test } from '@jest/globals';
import { runCli } from './run-cli.js';

test('--version prints the version', async () => {
  expect(await runCli(['--version'])).toEqual({
    code: 0,
    stdout: expect.stringMatching(/^\d+\.\d+\.\d+\n$/),
    stderr: '',
  });
});

test('a bad command line exits with 2 and is explained on stderr, as plain text', async () => {
  const { code, stdout, stderr } = await runCli(['--\u001b[2Jwhat']);
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
  expect(stderr).toBe("error: unknown option '--\\u001b[2Jwhat'\nAdd --help to see the usage.\n");
});

test.each(['demo', 'chat'])('%s has --help, with its exit codes', async (command) => {
  const { code, stdout } = await runCli([command, '--help']);
  expect(code).toBe(0);
  expect(stdout).toContain('Exit codes:');
});
