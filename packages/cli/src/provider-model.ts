import type { ChatModel } from 'kernel-filters';
import { OpenAIChat } from 'kernel-filters/openai';
import OpenAI from 'openai';
import { CliError } from './exit.js';

/** The model of `--model`, wherever the environment points. A local server needs no key. */
export function providerModel(model: string): ChatModel {
  const { OPENAI_API_KEY: key, OPENAI_BASE_URL: baseURL } = process.env;
  if (!model.trim()) throw new CliError('--model needs the name of a model.');
  if (!key && !baseURL) {
    throw new CliError('--model needs OPENAI_API_KEY, or OPENAI_BASE_URL for a local server.');
  }
  if (baseURL && !(/^\s*https?:\/\//i.test(baseURL) && URL.canParse(baseURL))) {
    throw new CliError('OPENAI_BASE_URL must be a URL such as http://localhost:11434/v1.');
  }
  return new OpenAIChat({ client: new OpenAI({ apiKey: key || 'none' }), model });
}
