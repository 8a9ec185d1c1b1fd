import { mkdir, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import * as z from 'zod';
import { byId } from '../../../shared/contract/feature';
import { Job, Operation, Run, Schedule } from '../../../shared/features/background/model';
import { serial } from '../../../shared/lib/serial';
import { CockpitError } from '../../../shared/protocol/errors';
import type { CockpitEvent } from '../../../shared/protocol/events';
import {
  asLists,
  HostRecords,
  NO_RECORDS,
  recordsAfter,
  replacing,
  withoutOldSessions,
  type Records,
} from '../../../shared/protocol/replica';
import { Timer } from '../../foundation/clock/timer';
import { readJsonFile, replaceFile } from '../../foundation/files/files';

const SAVE_DELAY_MS = 5_000;
const KEPT_SETTLED_REQUESTS = 50;
const MAX_RECORDS_OF_A_KIND = 10_000;

/** Their events name only what has changed, so these lists are fetched whole. */
const Background = z.object({
  job: z.array(Job),
  run: z.array(Run),
  schedule: z.array(Schedule),
  operation: z.array(Operation),
});
export type Background = z.infer<typeof Background>;
export const BACKGROUND_KINDS = Background.keyof().options;

const Source = z.object({ cockpit: z.string(), version: z.string(), userHome: z.string(), seq: z.number() });
const Saved = z.object({ source: Source, at: z.number(), records: HostRecords, background: Background });

/** A read-only copy of one host's records, with qualified ids. Its file holds nothing that the host does not. */
export class Replica {
  records: Records = NO_RECORDS;
  background: Background = { job: [], run: [], schedule: [], operation: [] };
  /** Whose records they are, and up to which event. Null before the first snapshot. */
  source: z.infer<typeof Source> | null = null;
  /** When they were last known to be current. */
  at = 0;
  readonly #saving = new Timer('save a host’s replica', () => this.save());
  readonly #inOrder = serial();
  #isDue = false;

  constructor(private readonly file: string) {}

  async load(): Promise<void> {
    const saved = await readJsonFile(this.file, Saved);
    if (!saved) return;
    this.records = replacing(NO_RECORDS, () => true, saved.records);
    this.background = saved.background;
    this.source = saved.source;
    this.at = saved.at;
  }

  /** The records of a collection, or of a kind of background work. */
  list(kind: string): { id: string }[] {
    const kinds: Record<string, object> = { ...this.records, ...this.background };
    return Object.values(kinds[kind] ?? {}) as { id: string }[];
  }

  replace(source: z.infer<typeof Source>, lists: HostRecords): void {
    this.#set(replacing(NO_RECORDS, () => true, lists));
    this.source = source;
  }

  apply(seq: number, event: CockpitEvent): void {
    this.#set(recordsAfter(this.records, event));
    this.source &&= { ...this.source, seq };
  }

  setBackground(lists: Partial<Background>): void {
    this.background = { ...this.background, ...lists };
    this.#set({});
  }

  save(): Promise<void> {
    this.#isDue = false;
    this.#saving.cancel();
    this.#prune();
    const { source, at, records, background } = this;
    return this.#inOrder(async () => {
      if (!source) return;
      await mkdir(dirname(this.file), { recursive: true, mode: 0o700 });
      await replaceFile(this.file, JSON.stringify({ source, at, records: asLists(records), background }));
    });
  }

  delete(): Promise<void> {
    this.source = null;
    this.#saving.dispose();
    return this.#inOrder(() => rm(this.file, { force: true }));
  }

  #set(changed: Partial<Records>): void {
    if (Object.values(changed).some((kind) => Object.keys(kind).length > MAX_RECORDS_OF_A_KIND))
      throw new CockpitError('TOO_LARGE', 'A host may have 10,000 current sessions, requests or tasks at most.');
    this.records = { ...this.records, ...changed };
    this.at = Date.now();
    if (!this.#isDue) this.#saving.start(SAVE_DELAY_MS);
    this.#isDue = true;
  }

  /** Keeps to about what a new snapshot would hold. */
  #prune(): void {
    const { approvals, tasks } = asLists(this.records);
    const old = approvals.filter(({ settledAt }) => settledAt !== null).slice(0, -KEPT_SETTLED_REQUESTS);
    const records = {
      ...this.records,
      approvals: byId(approvals.filter((each) => !old.includes(each))),
      tasks: byId(tasks.filter(({ status }) => status === 'open')),
    };
    this.records = { ...records, ...withoutOldSessions(records) };
  }
}
