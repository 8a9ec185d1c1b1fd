import { SquareTerminal } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Job } from '../../../shared/features/background/model';
import { jobWord } from '../../../shared/features/background/text';
import { duration } from '../../../shared/lib/text';
import type { OutputOf } from '../../../shared/protocol/commands';
import { cockpit, openForm, useField } from '../../data';
import { displayPath } from '../../entities';
import { confirmDanger, FormDialog, Part, TextField } from '../../ui';
import { Output } from './Output';
import { useFolder, useRequesterName, workspaceDraft } from './fields';
import { showBackground } from './page';
import { confirmDelete, detailView, Head, openSession, type Item, type TabSpec } from './parts';

const TONES = { running: 'active', completed: 'good', failed: 'bad', cancelled: 'off' } as const;
const asItem = (job: Job): Item => ({
  id: job.id,
  title: job.command,
  word: jobWord(job),
  tone: TONES[job.status],
  at: job.createdAt,
});

function NewJobDialog(): ReactElement {
  const { cwd, host, field } = useFolder();

  const [command, setCommand] = useField('command', '');
  const run = async (): Promise<void> =>
    showBackground('jobs', (await cockpit.at(host).call('job.start', { command, cwd })).id);
  return (
    <FormDialog title="New job" submit={{ label: 'Start', run, disabled: !command.trim() || !cwd }}>
      <TextField label="Command" placeholder="npm test" value={command} onChange={setCommand} />
      {field}
    </FormDialog>
  );
}

function Body({ value: job }: { value: OutputOf<'job.peek'> }): ReactElement {
  const { id } = job;
  const requester = useRequesterName();
  return (
    <>
      <Head
        item={asItem(job)}
        actions={{
          'Watch its terminal': job.sessionId && (() => openSession(job.sessionId ?? '')),
          'Kill…':
            job.sessionId &&
            (() =>
              confirmDanger(
                'Kill this job?',
                'This ends it and everything that it started. Its output stays.',
                'Kill',
                () => cockpit.call('job.kill', { job: id }),
              )),
          'Delete…':
            job.endedAt !== null &&
            (() =>
              confirmDelete('job', 'Its command and its log are deleted for good.', () =>
                cockpit.call('job.delete', { job: id }),
              )),
        }}
        facts={{
          Folder: displayPath(job.cwd, job.host),
          'Asked by': requester(job.askedBy),
          Took: job.endedAt !== null && duration(job.endedAt - job.createdAt),
          Reason: job.reason,
          Log: displayPath(job.log, job.host),
        }}
      />
      <Part heading="Output">
        <Output text={job.output} />
      </Part>
    </>
  );
}

export const jobs: TabSpec = {
  label: 'Jobs',
  icon: SquareTerminal,
  whenEmpty:
    'A job is a shell command that goes on when Wheelhouse quits. Agents can start them too, through the inbox.',
  list: async () => (await cockpit.call('job.list', {})).map(asItem),
  create: { label: 'New job…', run: () => openForm(<NewJobDialog />, workspaceDraft('new job')) },
  Detail: detailView(
    (job) => cockpit.call('job.peek', { job }),
    Body,
    ({ status }) => status === 'running',
  ),
};
