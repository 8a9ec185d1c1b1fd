import { ArrowUp, CircleStop, Image, Navigation, Pencil, X } from 'lucide-react';
import { useState, type DragEvent, type ReactElement } from 'react';
import { flushSync } from 'react-dom';
import * as z from 'zod';
import type { SessionId } from '../../../shared/contract/ids';
import { messageDraft } from '../../../shared/features/drafts/model';
import { parsePanel } from '../../../shared/features/preferences/panels';
import type { Session } from '../../../shared/features/sessions/model';
import { IMAGE_FILE, isSlashCommand, type Turn } from '../../../shared/features/turns/model';
import { serial } from '../../../shared/lib/serial';
import { oneLine, revealInvisible } from '../../../shared/lib/text';
import { toFailure } from '../../../shared/protocol/errors';
import { clearFocusRequest, focusedSession, panelFor, showPanel, showPanels, showSession, useStage } from '../../app';
import { appendToDraft, cockpit, getDraft, setDraft, useDraft, useReplica, useTextDraft } from '../../data';
import { holdsFile, pathOf, useAgent, useOpenTurns } from '../../entities';
import { ErrorText, IconButton, IS_MAC } from '../../ui';
import { ComposerStatus } from './ComposerStatus';
import { MessageField } from './MessageField';
import './turns.css';

const Paths = z.array(z.string());
const SHOWN_QUEUED = 3;

const focusedBox = (): HTMLElement | null => document.querySelector('.panel[data-focused="true"] .composer textarea');

/** The Changes panel has no message box, so from there it goes to the session's own panel. */
export function focusComposer(): void {
  const session = focusedSession();
  const { panels, focused } = useStage.getState().layout;
  if (!session || parsePanel(focused ?? '').kind !== 'changes') return focusedBox()?.focus();
  const shown = panels.find((panel) => panel !== focused && parsePanel(panel).sessionId === session.id);
  // Drawn at once, so that the next key already goes to the box.
  flushSync(() => {
    showPanel(shown ?? panelFor(session, useReplica.getState().preferences.sessionView));
    clearFocusRequest();
  });
  const box = focusedBox();
  if (box) box.focus();
  else showPanels();
}

async function runCommand(session: SessionId, text: string, key: string | undefined): Promise<void> {
  await cockpit.call('session.command', { session, text }, key);
  const known = (await cockpit.call('session.commands', { session })).find(({ name }) => `/${name}` === text.trim());
  if (known?.needsTerminal) showSession(session, 'terminal');
}

export function Composer({ session }: { session: Session }): ReactElement {
  const { id } = session;
  const agent = useAgent(session.agent, session.host);
  const draft = useTextDraft(messageDraft(id));
  const imageDraft = { owner: id, name: 'images' };
  const images = useDraft(imageDraft, Paths) ?? [];
  const turns = useOpenTurns(id);
  const current = turns.findLast(({ state }) => state === 'working' || state === 'waiting');
  const queued = turns.filter(({ state, origin }) => state === 'queued' && origin === 'cockpit').slice(-SHOWN_QUEUED);
  const steerable = agent?.canSteer && images.length === 0 ? current : undefined;
  const [error, setError] = useState<string | null>(null);
  // In order, so that an Enter during a send or a paste sends what was typed meanwhile.
  const [inOrder] = useState(serial);

  function run(work: () => unknown): void {
    setError(null);
    inOrder(() => Promise.resolve(work())).catch((failure: unknown) => setError(toFailure(failure).message));
  }

  function changeImages(change: (paths: string[]) => string[]): void {
    const changed = [...new Set(change(getDraft(imageDraft, Paths) ?? []))];
    setDraft(imageDraft, changed.length > 0 ? changed : null);
  }

  async function write(text: string, key: string | undefined, steered?: Turn): Promise<unknown> {
    if (isSlashCommand(text)) return runCommand(id, text, key);
    if (steered) return cockpit.call('turn.steer', { turn: steered.id, text }, key);
    const sent = getDraft(imageDraft, Paths);
    await cockpit.call('send', { session: id, text, images: sent }, key);
    return changeImages((paths) => paths.filter((path) => !sent?.includes(path)));
  }

  const send = (now: boolean): void =>
    run(() => draft.send((text, key) => write(text, key, now ? steerable : undefined)));

  const attach = (files: File[]): void =>
    run(async () => {
      for (const path of await Promise.all(files.map((file) => pathOf(file, id)))) {
        if (IMAGE_FILE.test(path)) changeImages((paths) => [...paths, path]);
        else appendToDraft(messageDraft(id), path);
      }
    });

  const takeBack = (turn: Turn): void =>
    run(async () => {
      await cockpit.call('turn.cancel', { turn: turn.id, queued: true });
      appendToDraft(messageDraft(id), turn.text);
      changeImages((paths) => [...paths, ...(turn.images ?? [])]);
      focusComposer();
    });

  function onDrop(event: DragEvent): void {
    if (!holdsFile(event.dataTransfer)) return;
    event.preventDefault();
    attach([...event.dataTransfer.files]);
  }

  const newest = queued.at(-1);
  return (
    <div className="composer" data-takes-files onDrop={onDrop}>
      <ErrorText>{error}</ErrorText>
      {current?.steering?.map((text, index) => (
        <div key={index} className="queued-message">
          <span className="truncate">Steering: {revealInvisible(oneLine(text, 200))}</span>
        </div>
      ))}
      {queued.map((turn) => (
        <div key={turn.id} className="queued-message">
          <span className="truncate">{revealInvisible(oneLine(turn.text, 200))}</span>
          <IconButton label="Edit this queued message" icon={Pencil} run={() => takeBack(turn)} />
          <IconButton
            label="Cancel this queued message"
            icon={X}
            run={() => run(() => cockpit.call('turn.cancel', { turn: turn.id, queued: true }))}
          />
        </div>
      ))}
      {images.length > 0 && (
        <div className="composer-images">
          {images.map((path, index) => (
            <button
              key={path}
              className="chip"
              title={`Remove ${path}`}
              onClick={() => changeImages((paths) => paths.filter((each) => each !== path))}
            >
              <Image /> Image {index + 1} <X />
            </button>
          ))}
        </div>
      )}
      <div className="composer-box">
        <MessageField
          session={id}
          text={draft.text}
          placeholder={
            session.process === 'reaped' ? 'Send a message to resume it…' : 'Message, / for commands, @ for files'
          }
          onChange={(text) => {
            draft.setText(text);
            setError(null);
          }}
          onEnter={send}
          onFiles={attach}
          takeBack={newest && (() => takeBack(newest))}
        />
        {steerable && draft.text.trim() && (
          <IconButton
            label="Steer this turn"
            icon={Navigation}
            shortcut={IS_MAC ? '⌘Enter' : 'Ctrl+Enter'}
            run={() => send(true)}
          />
        )}
        {current && (
          <IconButton
            label="Cancel this turn"
            icon={CircleStop}
            run={() => cockpit.call('turn.cancel', { turn: current.id })}
          />
        )}
        <IconButton label="Send" icon={ArrowUp} run={() => send(false)} />
      </div>
      <ComposerStatus session={session} turns={turns} run={run} />
    </div>
  );
}
