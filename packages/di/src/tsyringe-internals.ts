// The only file that touches tsyringe's private members, which is why its version is pinned.
import 'reflect-metadata';
import { KernelError } from 'kernel-filters';
import {
  container as root,
  type DependencyContainer,
  type InjectionToken,
  Lifecycle,
} from 'tsyringe';
import { isOurToken } from './tokens.js';

type Token = InjectionToken<unknown>;

interface Registration {
  readonly provider: Partial<Record<'useClass' | 'useToken' | 'useFactory' | 'useValue', unknown>>;
  readonly options: { readonly lifecycle: Lifecycle };
}

interface Resolution {
  readonly scopedResolutions: Map<Registration, unknown>;
}

interface Container {
  readonly parent?: Container;
  readonly disposed: boolean;
  readonly _registry: { getAll(token: Token): readonly Registration[] };
  register: (this: Container, token: Token, ...rest: unknown[]) => unknown;
  resolveRegistration(registration: Registration, resolution: Resolution): unknown;
}

export interface Registered {
  readonly token: Token;
  readonly provider: Registration['provider'];
  /** Its place among all registrations; unknown if another copy of tsyringe made the container. */
  readonly sequence: number | undefined;
  resolve(): unknown;
}

// tsyringe keeps a list for each token and no order between the lists, so we number ours as they come.
const sequences = new WeakMap<Registration, number>();
let registered = 0;
const prototype = Object.getPrototypeOf(root) as Container;
const { register } = prototype;
prototype.register = function (token, ...rest) {
  const result = register.call(this, token, ...rest);
  if (isOurToken(token)) sequences.set(this._registry.getAll(token).at(-1)!, registered++);
  return result;
};

/** Ends a cycle of `useToken`, which tsyringe then reports. */
const MAX_ALIASES = 16;

/** A container and its parents, seen without the hiding that tsyringe applies. */
export class ContainerChain {
  readonly #leaf: Container;
  readonly #rootFirst: Container[] = [];
  readonly #resolution: Resolution = { scopedResolutions: new Map() };

  constructor(container: DependencyContainer) {
    const leaf = container as unknown as Container | undefined;
    if (typeof leaf?.resolveRegistration !== 'function' || !leaf._registry) {
      throw new KernelError('invalid-container', 'createKernel() takes a tsyringe 4.10 container.');
    }
    if (leaf.disposed) throw new KernelError('invalid-container', 'The container is disposed.');
    this.#leaf = leaf;
    for (let at: Container | undefined = leaf; at; at = at.parent) this.#rootFirst.unshift(at);
  }

  /** One list for each container, root first, of what that container itself registered. */
  registrations(tokens: readonly Token[]): Registered[][] {
    return this.#rootFirst.map((owner) => {
      const found: Registered[] = [];
      for (const token of tokens) {
        for (const registration of this.#own(owner, token)) {
          found.push({
            token,
            provider: registration.provider,
            sequence: sequences.get(registration),
            resolve: () => this.#resolve(owner, token, registration),
          });
        }
      }
      return found;
    });
  }

  #own(owner: Container, token: Token): readonly Registration[] {
    let own = owner._registry.getAll(token);
    // A new child gets a copy of its parent's whole list once one entry is container-scoped.
    for (let above = owner.parent; above && own.length > 0; above = above.parent) {
      const inherited = new Set(above._registry.getAll(token).map(({ provider }) => provider));
      own = own.filter(({ provider }) => !inherited.has(provider));
    }
    return own;
  }

  #resolve(owner: Container, token: Token, registration: Registration): unknown {
    const { provider, options } = registration;
    const container = this.#builderOf(owner, registration);
    if (options.lifecycle === Lifecycle.ContainerScoped && container !== owner) {
      const copy = container._registry.getAll(token).find((other) => other.provider === provider);
      registration = copy ?? { provider, options };
    }
    return container.resolveRegistration(registration, this.#resolution);
  }

  /** Built in a child, a singleton would keep that request's dependencies and be disposed with it. */
  #builderOf(owner: Container, { provider, options }: Registration, aliases = 0): Container {
    if (options.lifecycle === Lifecycle.Singleton) return owner;
    const target = provider.useToken as Token | undefined;
    if (!target || aliases > MAX_ALIASES) return this.#leaf;
    const nearest = this.#rootFirst
      .flatMap((at) => this.#own(at, target).map((own) => [at, own] as const))
      .at(-1);
    return nearest ? this.#builderOf(...nearest, aliases + 1) : this.#leaf;
  }
}
