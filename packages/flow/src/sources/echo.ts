import { finishSteps } from 'kernel-filters';
import { isValue, jsonValues } from './json-values.js';
import { standsWhole } from './text-index.js';
import { bare, lettersAndDigits } from './values.js';

/** Whether a value of a result may have come from the call's arguments, even reformatted. */
export type EchoTest = (value: string) => boolean;

/** Shorter values turn up inside other words by chance. */
const SHORTEST_REFORMATTED = 6;

function readArguments(json: string): { text: string; squeezed: string } {
  const text = (finishSteps(jsonValues(json)) ?? [json]).join('\n').toLowerCase();
  // Without the keys between them, so that a value joined from two arguments is found too.
  const joined = (finishSteps(jsonValues(json, isValue)) ?? []).join('');
  return { text, squeezed: lettersAndDigits(text + joined) };
}

export function echoTest(argumentsJson: string): EchoTest {
  let given: ReturnType<typeof readArguments> | undefined;
  return (value) => {
    given ??= readArguments(argumentsJson);
    const plain = bare(value);
    const core = lettersAndDigits(plain);
    if (core.length >= SHORTEST_REFORMATTED) return given.squeezed.includes(core);
    return plain === '' || standsWhole(plain.toLowerCase(), given.text);
  };
}
