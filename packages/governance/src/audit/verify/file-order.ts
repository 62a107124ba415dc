import { stat } from 'node:fs/promises';
import { isFault, parseRecord, trimLine } from '../read-record.js';
import type { AuditRecord } from '../record.js';
import { type AuditSource, isPath, linesOf } from './lines.js';

/** `empty` for a file without records. Nothing if it is damaged, or cannot be read twice. */
async function firstRecordOf(source: AuditSource): Promise<AuditRecord | 'empty' | undefined> {
  if (!isPath(source) || !(await stat(source)).isFile()) return undefined;
  for await (const { lines } of linesOf(source)) {
    const line = lines.map(trimLine).find(({ length }) => length > 0);
    if (!line) continue;
    const read = parseRecord(line);
    return isFault(read) || typeof read.time !== 'string' ? undefined : read;
  }
  return 'empty';
}

/**
 * Puts the files of a rotated log oldest first, since a shell lists `audit.jsonl*` newest first.
 * Other sources, such as the parts of an export, stay in the given order.
 */
export async function oldestFirst(
  sources: readonly AuditSource[],
): Promise<readonly AuditSource[]> {
  if (sources.length === 1) return sources;
  const files: { source: AuditSource; seq: number; time: string }[] = [];
  for (const source of sources) {
    const first = await firstRecordOf(source);
    if (first === 'empty') continue;
    if (!first || (first.seq !== 1 && !first.rotated)) return sources;
    files.push({ source, seq: first.seq, time: first.time });
  }
  files.sort((a, b) => a.seq - b.seq || a.time.localeCompare(b.time));
  return files.map(({ source }) => source);
}
