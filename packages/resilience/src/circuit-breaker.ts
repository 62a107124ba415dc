import type { ChatModel } from 'kernel-filters';

export interface BreakerOptions {
  /** Failures in a row after which a model is skipped. Default 5. */
  readonly failures?: number;
  /** How long it is skipped before one request tries it again. Default 30,000. */
  readonly cooldownMs?: number;
}

interface Circuit {
  failures: number;
  openUntil: number;
  isProbing: boolean;
}

/**
 * Remembers which models are failing. It goes by the model object, not the name, since two clients
 * of one model may hold different tenants' keys. A healthy model has no entry.
 */
export class CircuitBreaker {
  readonly #circuits = new WeakMap<ChatModel, Circuit>();
  readonly #limit: number;
  readonly #cooldownMs: number;

  constructor({ failures = 5, cooldownMs = 30_000 }: BreakerOptions) {
    this.#limit = failures;
    this.#cooldownMs = cooldownMs;
  }

  isOpen(model: ChatModel): boolean {
    const circuit = this.#circuits.get(model);
    return !!circuit && circuit.failures >= this.#limit && performance.now() < circuit.openUntil;
  }

  /**
   * The first request after the cool-down is a probe, and keeps the others away while it lasts.
   * Returns how to end a probe that proved nothing, such as a cache hit or an aborted request.
   */
  begin(model: ChatModel): (() => void) | undefined {
    const circuit = this.#circuits.get(model);
    if (!circuit || circuit.failures < this.#limit || this.isOpen(model)) return undefined;
    circuit.openUntil = performance.now() + this.#cooldownMs;
    circuit.isProbing = true;
    return () => {
      if (circuit.isProbing) circuit.openUntil = 0;
    };
  }

  succeeded(model: ChatModel): void {
    this.#circuits.delete(model);
  }

  failed(model: ChatModel): void {
    const circuit = this.#circuits.get(model) ?? { failures: 0, openUntil: 0, isProbing: false };
    circuit.failures++;
    circuit.openUntil = performance.now() + this.#cooldownMs;
    circuit.isProbing = false;
    this.#circuits.set(model, circuit);
  }
}
