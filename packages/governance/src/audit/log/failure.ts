import { KernelError } from 'kernel-filters';

export function auditFailure(what: string, cause: unknown): KernelError {
  const detail = cause instanceof Error ? cause.message.replace(/\.$/, '') : String(cause);
  return new KernelError('audit-failed', `${what} cannot be written: ${detail}.`, { cause });
}
