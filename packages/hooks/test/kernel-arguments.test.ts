import { expect, test } from '@jest/globals';
import { ContextVariable, KernelArguments } from 'kernel-filters/hooks';

test('set takes a plain value or a variable, and text that looks like JSON stays text', () => {
  const args = new KernelArguments().set('a', '{"x":1}').set('b', ContextVariable.of('[1]'));
  expect([...args].map(([name, { value }]) => [name, value])).toEqual([
    ['a', '{"x":1}'],
    ['b', '[1]'],
  ]);
  expect([args.get('a').value, args.get('A'), args.size]).toEqual(['{"x":1}', undefined, 2]);
});

test('each builder starts empty', () => {
  expect(KernelArguments.Builder().withInput('first').build().getInput().value).toBe('first');
  expect(KernelArguments.Builder().withVariable('n', 1).build().toJSON()).toEqual({ n: 1 });
});

test('a copy and the source object are left alone', () => {
  const source = Object.freeze({ a: 1, b: 2 });
  const args = new KernelArguments(source);
  const copy = args.copy();
  expect([args.delete('a'), args.delete('a')]).toEqual([true, false]);
  expect([[...args.set('c', 3).keys()], copy.toJSON()]).toEqual([['b', 'c'], source]);
});

test("the names of Object's members are only data", () => {
  const args = new KernelArguments().set('__proto__', { admin: true });
  expect([args.get('constructor'), args.toJSON().admin]).toEqual([undefined, undefined]);
  expect(JSON.stringify(args)).toBe('{"__proto__":{"admin":true}}');
});
