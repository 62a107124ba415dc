import { ExpiringMap } from '../expiring-map.js';

/** Keeps one ticket for each paused run. A ticket holds hashes, and no part of the conversation. */
export interface ApprovalStore {
  putTicket(key: string, ticket: string, ttlMs: number): void | Promise<void>;
  getTicket(key: string): string | undefined | Promise<string | undefined>;
  /** Atomic: of any number of callers, at most one gets `true`. */
  deleteTicket(key: string): boolean | Promise<boolean>;
}

const tickets = new ExpiringMap<string>();

/** One for the process, since a server may build a kernel for each request. */
export const processTickets: ApprovalStore = {
  putTicket: (key, ticket, ttlMs) => tickets.set(key, ticket, ttlMs),
  getTicket: (key) => tickets.get(key),
  deleteTicket: (key) => tickets.delete(key),
};
