import { SquareTerminal } from 'lucide-react';
import { useCallback, type ReactElement } from 'react';
import type { Job } from '../../shared/features/background/model';
import { jobWord } from '../../shared/features/background/text';
import { duration } from '../../shared/lib/text';
import { cockpit } from '../cockpit/connection';
import { useField } from '../drafts/use-fields';
import { showBackground } from '../stage/store';
import { FormDialog, openDialog } from '../ui/Dialog';
import { TextField } from '../ui/TextField';
import { confirmFirst } from '../ui/confirm';
import { displayPath } from '../ui/paths';
import { WhenLoaded } from '../ui/use-loaded';
import { Output } from './Output';
import { useAsker, useFolder, workspaceDraft } from './fields';
import { confirmDelete, Head, openSession, Part, useFresh, type Item, type Kind } from './parts';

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

function Detail({ id }: { id: string }): ReactElement {
  const loaded = useFresh(
    useCallback(() => cockpit.call('job.peek', { job: id }), [id]),
    ({ status }) => status === 'running',
  );
  const asker = useAsker();
  return (
    <WhenLoaded loaded={loaded} meanwhile="">
      {(job) => (
        <>
          <Head
            item={asItem(job)}
            actions={{
              'Watch its terminal': job.sessionId && (() => openSession(job.sessionId ?? '')),
              'Kill…':
                job.sessionId &&
                (() =>
                  confirmFirst(
                    'Kill this job?',
                    'This ends it and everything that it started. Its output stays.',
                    'Kill',
                    () => cockpit.call('job.kill', { job: id }),
                  )),
              'Delete…':
                job.endedAt !== null &&
                (() =>
                  confirmDelete('job', 'Its command and its log go for good.', () =>
                    cockpit.call('job.delete', { job: id }),
                  )),
            }}
            facts={{
              Folder: displayPath(job.cwd, job.host),
              'Asked by': asker(job.askedBy),
              Took: job.endedAt !== null && duration(job.endedAt - job.createdAt),
              Reason: job.reason,
              Log: displayPath(job.log, job.host),
            }}
          />
          <Part heading="Output">
            <Output text={job.output} />
          </Part>
        </>
      )}
    </WhenLoaded>
  );
}

export const jobs: Kind = {
  label: 'Jobs',
  icon: SquareTerminal,
  whenEmpty:
    'A job is a shell command that goes on when Wheelhouse quits. Agents can start them too, through the queue.',
  list: async () => (await cockpit.call('job.list', {})).map(asItem),
  create: { label: 'New job…', run: () => openDialog(<NewJobDialog />, workspaceDraft('new job')) },
  Detail,
};
