import { type OutputUnit, type Schema as JsonSchema, Validator } from '@cfworker/json-schema';
import { type Arguments, isRecord, type Schema, type SchemaIssue } from 'kernel-filters';

function isPattern(source: string): boolean {
  try {
    new RegExp(source, 'u');
    return true;
  } catch {
    return false;
  }
}

/** Keeps other dialects from failing calls that the server would take. It checks them itself. */
function toStandard(key: string, value: unknown): unknown {
  if (key === 'pattern' && typeof value === 'string') return isPattern(value) ? value : undefined;
  const isOpenApiNullable =
    isRecord(value) && value.nullable === true && typeof value.type === 'string';
  return isOpenApiNullable ? { ...value, type: [value.type, 'null'] } : value;
}

/** These only say that an error further in follows. */
const WRAPPERS = new Set(['$ref', 'allOf', 'items', 'prefixItems', 'properties']);

function toIssues(errors: readonly OutputUnit[]): SchemaIssue[] {
  return errors
    .filter(({ keyword }) => !WRAPPERS.has(keyword))
    .map(({ keyword, error, instanceLocation }) => ({
      message: keyword === 'false' ? 'Not allowed.' : error,
      path: instanceLocation.split('/').slice(1).map(decodeURIComponent),
    }));
}

/** A tool's JSON Schema as the `parameters` of a function. Throws if it cannot be read. */
export function toParameters(inputSchema: Readonly<Record<string, unknown>>): Schema<Arguments> {
  // MCP lets a schema leave out `properties`, and OpenAI refuses one that does.
  const schema = { ...inputSchema, properties: inputSchema.properties ?? {} };
  const checked = JSON.parse(JSON.stringify(schema), toStandard) as JsonSchema;
  const validator = new Validator(checked, { shortCircuit: false, formatAssertions: false });
  return {
    '~standard': {
      version: 1,
      vendor: 'kernel-filters',
      jsonSchema: { input: () => schema },
      validate(given) {
        try {
          // Filters judge the arguments in the form in which the server gets them.
          const value = JSON.parse(JSON.stringify(given)) as Arguments;
          const { valid, errors } = validator.validate(value);
          return valid ? { value } : { issues: toIssues(errors) };
        } catch (error) {
          const [problem] = (error as Error).message.split('\n');
          return { issues: [{ message: `They could not be checked: ${problem}` }] };
        }
      },
    },
  };
}
