import type * as z from 'zod';
import { create } from 'zustand';
import type { Draft, DraftPlace } from '../../../shared/features/drafts/model';
import type { Client } from '../../../shared/protocol/client';
import { isSafeToRepeat, toFailure } from '../../../shared/protocol/errors';
import { showToast } from '../../ui';

// Each save waits for the disk, so saves are throttled.
const SAVE_EVERY_MS = 250;
const RETRY_MS = 2_000;

const keyOf = ({ owner, name }: DraftPlace): string => JSON.stringify([owner, name]);

interface Edit {
  draft: Draft;
  isSent: boolean;
}

/** A copy of the cockpit's drafts, with this page's edits on top. */
const useDrafts = create<Record<string, Draft>>(() => ({}));
/** The edits that the cockpit has not confirmed. They override its copy, and are resent on reconnect. */
const unsaved = new Map<string, Edit>();
let client: Client | undefined;
let pause: number | undefined;
/** Whether the last save failed. The operator is told once. */
let isFailing = false;

function put(draft: Draft): void {
  const drafts = { ...useDrafts.getState(), [keyOf(draft)]: draft };
  if (draft.value === null) delete drafts[keyOf(draft)];
  useDrafts.setState(drafts, true);
}

async function send(key: string, edit: Edit): Promise<void> {
  edit.isSent = true;
  try {
    await client?.call('draft.set', edit.draft);
    if (unsaved.get(key) === edit) unsaved.delete(key);
    isFailing = false;
  } catch (error) {
    const { code, message } = toFailure(error);
    if (code === 'DISCONNECTED') return;
    if (!isFailing) showToast('error', `What you typed is not saved, and would be lost with this window. ${message}`);
    isFailing = true;
    // A full disk may get room again. A draft that is too large stays so.
    if (code === 'INVALID_INPUT' || code === 'TOO_LARGE') return;
    edit.isSent = false;
    clearTimeout(pause);
    pause = setTimeout(save, RETRY_MS);
  }
}

function save(): void {
  const due = [...unsaved].filter(([, { isSent }]) => !isSent);
  for (const [key, edit] of due) void send(key, edit);
  clearTimeout(pause);
  pause = due.length > 0 ? setTimeout(save, SAVE_EVERY_MS) : undefined;
}

for (const leaving of ['beforeunload', 'pagehide', 'focusout', 'visibilitychange'])
  addEventListener(leaving, save, true);

/** Takes the drafts of a new connection, and keeps them current. */
export async function followDrafts(connected: Client): Promise<void> {
  client = connected;
  for (const edit of unsaved.values()) edit.isSent = false;
  client.listen((message) => message.type === 'draft' && !unsaved.has(keyOf(message.draft)) && put(message.draft));
  const stored = await client.call('draft.follow', {});
  useDrafts.setState(Object.fromEntries(stored.map((draft) => [keyOf(draft), draft])), true);
  for (const { draft } of unsaved.values()) put(draft);
  save();
}

/** Null discards it. */
export function setDraft({ owner, name }: DraftPlace, value: unknown): void {
  const draft = { owner, name, value, revision: crypto.randomUUID() };
  if (value === null && !useDrafts.getState()[keyOf(draft)]) return;
  put(draft);
  unsaved.set(keyOf(draft), { draft, isSent: false });
  if (pause === undefined || value === null) save();
}

/** The value itself, and not a parsed copy, so that it stays the same object until it is edited. */
const checked = <Value>(draft: Draft | undefined, schema: z.ZodType<Value>): Value | undefined =>
  draft && schema.safeParse(draft.value).success ? (draft.value as Value) : undefined;

export const getDraft = <Value>(place: DraftPlace, schema: z.ZodType<Value>): Value | undefined =>
  checked(useDrafts.getState()[keyOf(place)], schema);

export const useDraft = <Value>(place: DraftPlace, schema: z.ZodType<Value>): Value | undefined =>
  checked(
    useDrafts((drafts) => drafts[keyOf(place)]),
    schema,
  );

/** Runs a write with the draft's revision as its key, so that no retry, from any tab, sends the same draft twice. */
export async function sendDraft(
  place: DraftPlace,
  write: (key: string | undefined) => Promise<unknown>,
): Promise<void> {
  const sent = useDrafts.getState()[keyOf(place)];
  save();
  try {
    await write(sent?.revision);
  } catch (error) {
    // That key will never give another answer, and the operator has been told to look before sending again.
    if (toFailure(error).code === 'OUTCOME_UNKNOWN' && !isSafeToRepeat(error))
      setDraft(place, useDrafts.getState()[keyOf(place)]?.value ?? null);
    throw error;
  }
}
