import { checkOptions, type Filter, optionRule } from 'kernel-filters';
import { observerFilter } from '../observer.js';
import { Telemetry } from './telemetry.js';

/** The providers' types are spelled out, so that this room type-checks without OpenTelemetry. */
export interface TelemetryOptions {
  /** Adds messages, tool definitions, arguments, results, reasons and error messages. */
  readonly content?: boolean;
  /** Default: the global one. */
  readonly tracerProvider?: { getTracer(name: string): unknown };
  /** Default: the global one. */
  readonly meterProvider?: { getMeter(name: string): unknown };
}

/**
 * Reports runs to OpenTelemetry as GenAI spans and metrics. Needs `@opentelemetry/api`.
 *
 * @example kernel.filters.push(telemetryFilter());
 */
export function telemetryFilter(options: TelemetryOptions = {}): Filter {
  checkOptions('telemetryFilter', options, {
    content: optionRule.boolean,
    tracerProvider: optionRule.having('getTracer', 'a TracerProvider'),
    meterProvider: optionRule.having('getMeter', 'a MeterProvider'),
  });
  const telemetry = new Telemetry(options);
  return observerFilter(
    'telemetry',
    (context, next) => telemetry.observe(context, next),
    (call) => telemetry.observeRefusal(call),
  );
}
