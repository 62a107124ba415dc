// A config for `kernel-filters chat`, whose model streams the message back word by word.
import { Kernel } from 'kernel-filters';
import { scriptedModel } from 'kernel-filters/testing';

export default new Kernel({ model: scriptedModel(({ messages }) => messages.at(-1).content) });
