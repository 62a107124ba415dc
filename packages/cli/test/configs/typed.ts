import { Kernel } from 'kernel-filters';
import { scriptedModel } from 'kernel-filters/testing';

enum Answer {
  Typed = 'From TypeScript',
}

export default async (): Promise<Kernel> => new Kernel({ model: scriptedModel([Answer.Typed]) });

export const close = () => process.stderr.write('closed\n');
