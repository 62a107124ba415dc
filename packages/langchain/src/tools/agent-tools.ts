import { AsyncLocalStorage } from 'node:async_hooks';
import {
  type Arguments,
  type ExecuteContext,
  fromJsonSchema,
  type JsonObject,
  KernelError,
  type KernelFunction,
  kernelFunction,
  type Schema,
  type ToolDefinition,
  withJsonSchema,
} from 'kernel-filters';
import type { StructuredTool } from 'langchain';
import type { Library } from '../library.js';
import type { Unguarded } from '../unguarded.js';

type Work = (args: Arguments, context: ExecuteContext) => Promise<unknown>;

/** Calls in different runs and sub-agents may have the same id, so a map of ids would not do. */
const lentWork = new AsyncLocalStorage<{ readonly id: string; readonly work: Work }>();

/** While `during` lasts, `work` is what a tool's function does for the call with this id. */
export function lendWork<Value>(id: string, work: Work, during: () => Value): Value {
  return lentWork.run({ id, work }, during);
}

const isClientTool = (tool: object): tool is StructuredTool => 'invoke' in tool;

/** Whether all that the tool does is in `_call`, which takes validated arguments and gives the plain value. */
export function isPlainTool(library: Library, tool: StructuredTool): boolean {
  const classes = [library.StructuredTool, library.DynamicStructuredTool];
  return classes.some(
    ({ prototype }) => tool.invoke === prototype.invoke && tool.call === prototype.call,
  );
}

/** An agent's tools as functions of the kernel. They are made once, for all its calls. */
export class AgentTools {
  readonly functions: KernelFunction[] = [];
  readonly #library: Library;
  readonly #unguarded: Unguarded;
  readonly #byName = new Map<string, StructuredTool>();
  readonly #definitions = new Map<object, ToolDefinition>();

  constructor(library: Library, unguarded: Unguarded, tools: readonly object[]) {
    this.#library = library;
    this.#unguarded = unguarded;
    for (const tool of new Set(tools)) {
      if (isClientTool(tool)) this.#add(tool);
      else this.definitionOf(tool);
    }
  }

  find(name: string): StructuredTool | undefined {
    return this.#byName.get(name);
  }

  /** A tool that the provider runs has none. */
  definitionOf(tool: object): ToolDefinition | undefined {
    const known = this.#definitions.get(tool);
    if (known) return known;
    if (isClientTool(tool)) {
      const problem = `A middleware offers the tool "${tool.name}", which is not in the agent's or a middleware's "tools"`;
      this.#unguarded.refuse(tool.name, problem);
      return this.#define(tool);
    }
    const {
      name,
      type,
      function: inner,
    } = tool as { name?: string; type?: string; function?: { name: string } };
    this.#unguarded.refuseProviderTool(String(name ?? inner?.name ?? type ?? Object.keys(tool)[0]));
    return undefined;
  }

  #define({ name, description, schema }: StructuredTool): ToolDefinition {
    // LangChain's own conversion, which knows zod 3 too.
    const { $schema: _dialect, ...json } = this.#library.providerStrategy(schema as never).schema;
    const parameters =
      json.type === 'string' ? { type: 'object', properties: { input: json } } : json;
    return { name, description, parameters: parameters as JsonObject };
  }

  #add(tool: StructuredTool): void {
    const { name, description, parameters: json } = this.#define(tool);
    const isOwnCheck = '~standard' in tool.schema && isPlainTool(this.#library, tool);
    const fn = kernelFunction({
      name,
      description,
      parameters: isOwnCheck
        ? withJsonSchema(tool.schema as Schema<Arguments>, json)
        : fromJsonSchema(json),
      metadata: tool.metadata,
      execute: (args, context) => {
        const lent = lentWork.getStore();
        if (lent && lent.id === context.toolCallId) return lent.work(args, context);
        throw new KernelError(
          'invalid-context',
          `Only its LangChain agent can call the tool "${name}".`,
        );
      },
    });
    this.#byName.set(name, tool);
    this.functions.push(fn as KernelFunction);
    this.#definitions.set(tool, Object.freeze({ name, description, parameters: fn.jsonSchema }));
  }
}
