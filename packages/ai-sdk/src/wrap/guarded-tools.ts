import type { JSONValue, LanguageModelV4CallOptions } from '@ai-sdk/provider';
import type { asSchema, Schema as SdkSchema, Tool, ToolExecutionOptions, ToolSet } from 'ai';
import {
  type Arguments,
  type Content,
  type HostRun,
  type KernelFunction,
  kernelFunction,
  RichContent,
  type Schema,
  type ToolCall,
} from 'kernel-filters';
import { toOutput } from '../mapping/tool-result.js';
import { unlessBlocked } from './sdk-approval.js';
import { ToolNotice } from './tool-notice.js';
import {
  isAsyncGeneratorFunction,
  type OnProgress,
  outputOf,
  withProgress,
} from './tool-progress.js';

type ExecutionOptions = ToolExecutionOptions<unknown>;
type Validation = Awaited<ReturnType<Schema<unknown, Arguments>['~standard']['validate']>>;

/** One call that the AI SDK has begun. */
interface Execution {
  readonly name: string;
  readonly options: ExecutionOptions;
  readonly onProgress: OnProgress | undefined;
  /** The input that the AI SDK has validated, and the model's text for it. Used once. */
  validated: { readonly text: string; readonly input: unknown } | undefined;
  output?: unknown;
  error?: unknown;
}

export interface ToolSite {
  readonly asSchema: typeof asSchema;
  /** Runs a call in the open run. It resolves to nothing once that run is over. */
  readonly withRun: <Value>(
    options: ExecutionOptions,
    step: (run: HostRun) => Promise<Value>,
  ) => Promise<Value | undefined>;
  readonly showsProgress: (name: string) => boolean;
  readonly refine: Partial<Record<string, (input: never) => unknown>> | undefined;
  /** The run's own signal, which a tool gets through the kernel. */
  readonly signal: AbortSignal | undefined;
}

function isJsonOf(text: string, value: unknown): boolean {
  try {
    const json = JSON.stringify(value);
    return json === text || json === JSON.stringify(JSON.parse(text));
  } catch {
    return false;
  }
}

/** The app's tools twice: as functions for the kernel, and as tools for the AI SDK that call those. */
export class GuardedTools {
  readonly forSdk: ToolSet;
  hasTerminated = false;
  readonly #own: ReadonlyMap<string, Tool>;
  readonly #site: ToolSite;
  readonly #schemas = new Map<Tool, SdkSchema>();
  /** The last response's calls, as the filters left them. */
  readonly #planned = new Map<string, ToolCall>();
  readonly #running = new Map<string | undefined, Execution>();
  /** By call id, what the model reads of a result that a filter replaced. */
  readonly #replaced = new Map<string, Content>();
  /** The AI SDK's complaint about the call that is being reported. */
  #complaint: string | undefined;

  constructor(all: ToolSet, guardable: readonly string[], site: ToolSite) {
    this.#own = new Map(guardable.map((name) => [name, all[name] as Tool]));
    this.#site = site;
    this.forSdk = { ...all };
    for (const [name, tool] of this.#own) this.forSdk[name] = this.#toSdkTool(name, tool);
  }

  /** `offered` saves making the JSON Schema of those tools again. */
  async toFunctions(offered: LanguageModelV4CallOptions['tools'] = []): Promise<KernelFunction[]> {
    const schemas = new Map(
      offered.map((tool) => [tool.name, 'inputSchema' in tool && tool.inputSchema]),
    );
    const functions: KernelFunction[] = [];
    for (const [name, tool] of this.#own) {
      const json = schemas.get(name) || (await this.#schemaOf(tool).jsonSchema);
      const validate = (value: unknown) => this.#validate(name, tool, value);
      const jsonSchema = { input: () => json as Record<string, unknown> };
      functions.push(
        kernelFunction({
          name,
          description: typeof tool.description === 'string' ? tool.description : undefined,
          metadata: tool.metadata,
          parameters: { '~standard': { version: 1, vendor: 'ai', validate, jsonSchema } },
          execute: (args, { toolCallId, signal }) =>
            this.#execute(name, tool, args, toolCallId, signal),
        }),
      );
    }
    return functions;
  }

  /** The app's own tools in place of ours, for its callbacks. */
  asGiven(tools: ToolSet): ToolSet {
    const entries = Object.entries(tools).map(([name, tool]) => [
      name,
      this.#own.get(name) ?? tool,
    ]);
    return Object.fromEntries(entries) as ToolSet;
  }

  plan(calls: readonly ToolCall[]): void {
    this.#planned.clear();
    for (const call of calls) this.#planned.set(call.id, call);
  }

  /** Whether a filter blocked this call as soon as the model had made it. */
  isBlocked(toolCallId: string): boolean {
    return this.#planned.get(toolCallId)?.blocked !== undefined;
  }

  /** A repaired call no longer has the model's text. */
  forget(toolCallId: string): void {
    if (!this.isBlocked(toolCallId)) this.#planned.delete(toolCallId);
  }

  /** Tells the filters of a call that the AI SDK has refused, and so will never execute. */
  async reportInvalid(run: HostRun, toolCallId: string, toolName: string): Promise<void> {
    this.#complaint = 'The AI SDK refused them.';
    try {
      await run.callTool(
        this.#planned.get(toolCallId) ?? { id: toolCallId, name: toolName, arguments: '{}' },
      );
    } finally {
      this.#complaint = undefined;
    }
  }

  /** The kernel and all the steps of a call share it, so its JSON Schema is made once. */
  #schemaOf(tool: Tool): SdkSchema {
    const schema = this.#schemas.get(tool) ?? this.#site.asSchema(tool.inputSchema);
    this.#schemas.set(tool, schema);
    return schema;
  }

  #toSdkTool(name: string, tool: Tool): Tool {
    const hasProgress = isAsyncGeneratorFunction(tool.execute) && this.#site.showsProgress(name);
    const { needsApproval } = tool;
    return {
      ...tool,
      inputSchema: () => this.#schemaOf(tool),
      needsApproval: needsApproval && unlessBlocked(this, needsApproval, false),
      execute: (input: unknown, options: ExecutionOptions) =>
        hasProgress
          ? withProgress((onProgress) => this.#call(name, input, options, onProgress))
          : this.#call(name, input, options),
      toModelOutput: (result: { toolCallId: string; input: unknown; output: unknown }) => {
        const { toolCallId, output } = result;
        const content = this.#replaced.get(toolCallId);
        if (content !== undefined) return toOutput({ role: 'tool', toolCallId, content });
        if (tool.toModelOutput) return tool.toModelOutput(result);
        if (typeof output === 'string') return { type: 'text', value: output };
        return { type: 'json', value: JSON.parse(JSON.stringify(output) ?? 'null') as JSONValue };
      },
    } as Tool;
  }

  async #call(
    name: string,
    input: unknown,
    options: ExecutionOptions,
    onProgress?: OnProgress,
  ): Promise<unknown> {
    const { toolCallId: id } = options;
    const call = this.#planned.get(id) ?? { id, name, arguments: JSON.stringify(input) };
    const validated = { text: call.arguments, input };
    const execution: Execution = { name, options, onProgress, validated };
    this.#running.set(id, execution);
    const answer = await this.#site.withRun(options, (run) => run.callTool(call));
    this.#running.delete(id);
    if (!answer) throw new ToolNotice('skipped', 'The run ended before this call had a result.');
    const { outcome, content, value, terminate } = answer;
    this.hasTerminated ||= terminate;
    if (outcome !== 'completed') throw new ToolNotice(outcome, content as string, execution.error);
    // The app's `toModelOutput` could undo a filter's work, so it gets only the tool's own value.
    const isOwnValue = 'output' in execution && Object.is(value, execution.output);
    if (!isOwnValue || value instanceof RichContent) this.#replaced.set(id, content);
    return value;
  }

  /** What the AI SDK has validated is not validated twice, so the filters see the very input that it shows. */
  #validate(name: string, tool: Tool, value: unknown): Validation | Promise<Validation> {
    if (this.#complaint) return { issues: [{ message: this.#complaint }] };
    for (const execution of this.#running.values()) {
      const { validated } = execution;
      if (execution.name !== name || !validated || !isJsonOf(validated.text, value)) continue;
      execution.validated = undefined;
      return { value: validated.input as Arguments };
    }
    return this.#validateAnew(name, tool, value);
  }

  async #validateAnew(name: string, tool: Tool, value: unknown): Promise<Validation> {
    const checked = (await this.#schemaOf(tool).validate?.(value)) ?? { success: true, value };
    if (!checked.success) return { issues: [{ message: checked.error.message }] };
    const refine = this.#site.refine?.[name];
    return { value: (refine ? await refine(checked.value as never) : checked.value) as Arguments };
  }

  async #execute(
    name: string,
    tool: Tool,
    args: Arguments,
    toolCallId: string | undefined,
    signal: AbortSignal,
  ): Promise<unknown> {
    const execution = this.#running.get(toolCallId);
    if (execution?.name !== name)
      throw new TypeError(`Only the AI SDK can call its tool "${name}".`);
    const { options, onProgress } = execution;
    const given = options.abortSignal;
    const abortSignal =
      given && given !== this.#site.signal ? AbortSignal.any([given, signal]) : signal;
    try {
      const returned: unknown = tool.execute?.(args, { ...options, abortSignal });
      execution.output = await outputOf(returned, signal, onProgress);
      return execution.output;
    } catch (error) {
      execution.error = error;
      throw error;
    }
  }
}
