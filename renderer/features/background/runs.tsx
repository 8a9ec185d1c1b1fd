import { Bot } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Run, RunState } from '../../../shared/features/background/model';
import { limitFacts, RUN_WORDS } from '../../../shared/features/background/text';
import { plural } from '../../../shared/lib/text';
import { focusCard } from '../../app';
import { cockpit, openForm } from '../../data';
import { agentLabel, displayPath } from '../../entities';
import { Bullets, confirmDanger, FormDialog, Markdown, Part, type Tone } from '../../ui';
import { Output } from './Output';
import { useRequesterName, useRunFields, workspaceDraft } from './fields';
import { showBackground } from './page';
import { confirmDelete, detailView, Head, History, openSession, type Item, type TabSpec } from './parts';

export const RUN_TONES: Record<RunState, Tone> = {
  queued: 'waiting',
  running: 'active',
  waiting_permission: 'attention',
  succeeded: 'good',
  completed_with_issues: 'good',
  failed: 'bad',
  interrupted: 'bad',
  cancelled: 'off',
};
const LIVENESS = { none: 'Not started', live: 'Running', ended: 'Ended' };

const asItem = ({ id, prompt, state, createdAt }: Run): Item => ({
  id,
  title: prompt,
  word: RUN_WORDS[state],
  tone: RUN_TONES[state],
  at: createdAt,
});

function NewRunDialog(): ReactElement {
  const { settings, host, isComplete, fields } = useRunFields();

  const run = async (): Promise<void> =>
    showBackground('runs', (await cockpit.at(host).call('run.submit', settings)).id);
  return (
    <FormDialog title="New run" submit={{ label: 'Start', run, disabled: !isComplete }}>
      {fields}
    </FormDialog>
  );
}

async function withScreen(id: string): Promise<Run & { screen: string }> {
  const run = await cockpit.call('run.show', { run: id });
  const sessionIds = run.endedAt === null && run.sessionId ? [run.sessionId] : [];
  return { ...run, screen: Object.values(await cockpit.call('terminal.previews', { sessionIds })).join() };
}

function Body({ value: run }: { value: Run & { screen: string } }): ReactElement {
  const { id, sessionId, endedAt, request, result, takenOver, minutes } = run;
  const requester = useRequesterName();
  const open = (): Promise<void> => openSession(sessionId ?? '');
  return (
    <>
      <Head
        item={asItem(run)}
        actions={{
          'Show the request': request && (() => focusCard(request.id)),
          'Open its session': sessionId && open,
          'Take over':
            (endedAt === null || run.maxTurns !== null) &&
            !takenOver &&
            sessionId &&
            (() => cockpit.call('run.take-over', { run: id }).then(open)),
          'Cancel…':
            endedAt === null &&
            (() =>
              confirmDanger(
                'Cancel this run?',
                'Its agent is stopped. What it has changed so far stays.',
                'Cancel run',
                () => cockpit.call('run.cancel', { run: id }),
              )),
          'Delete…':
            endedAt !== null &&
            (() =>
              confirmDelete(
                'run',
                'Its prompt, its result and its session are deleted for good. Files that it changed stay.',
                () => cockpit.call('run.delete', { run: id }),
              )),
        }}
        facts={{
          Reason: run.reason,
          Process: LIVENESS[run.liveness],
          Agent: `${agentLabel(run.agent, run.host)} in ${displayPath(run.cwd, run.host)}${run.worktree ? ', in a worktree' : ''}`,
          'Asked by': run.scheduleId ? 'A schedule' : requester(run.askedBy),
          'Time limit': takenOver ? 'None, since you took it over' : minutes !== null && plural(minutes, 'minute'),
          ...limitFacts(run),
        }}
      />
      {run.screen && (
        <Part heading="Output">
          <Output text={run.screen} />
        </Part>
      )}
      {result?.message && (
        <Part heading="Result">
          <Markdown text={result.message} />
        </Part>
      )}
      <Bullets heading="Cut off, of unknown effect" items={result?.unknownEffects ?? []} />
      <Bullets heading="Tool errors" items={result?.toolErrors ?? []} />
      <Bullets heading="Denied" items={result?.denied ?? []} />
      <Bullets
        heading="Operations"
        items={result?.operations.map(({ adapter, effect }) => `${adapter}: ${effect.replace('_', ' ')}`) ?? []}
      />
      <History of="run" id={id} />
    </>
  );
}

export const runs: TabSpec = {
  label: 'Runs',
  icon: Bot,
  whenEmpty: 'A run gives an agent one prompt, unattended. What it needs permission for waits in your inbox.',
  list: async () => (await cockpit.call('run.list', {})).map(asItem),
  create: { label: 'New run…', run: () => openForm(<NewRunDialog />, workspaceDraft('new run')) },
  Detail: detailView(withScreen, Body, ({ liveness }) => liveness === 'live'),
};
