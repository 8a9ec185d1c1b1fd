import { Send } from 'lucide-react';
import { useCallback, useState, type ReactElement, type ReactNode } from 'react';
import type { Operation } from '../../shared/features/background/model';
import { operationWord } from '../../shared/features/background/text';
import type { OutputOf } from '../../shared/protocol/commands';
import { cockpit } from '../cockpit/connection';
import { useCockpit } from '../cockpit/store';
import { useField } from '../drafts/use-fields';
import { HostChoice } from '../hosts/HostChoice';
import { showBackground } from '../stage/store';
import { CodeBlock } from '../text/Code';
import { FormDialog, openDialog } from '../ui/Dialog';
import { Select } from '../ui/Select';
import { TextField } from '../ui/TextField';
import { displayPath } from '../ui/paths';
import { useLoaded, WhenLoaded } from '../ui/use-loaded';
import { useAsker } from './fields';
import { confirmDelete, Head, History, Part, useFresh, type Item, type Kind } from './parts';

function asItem(operation: Operation): Item {
  const { id, adapter, input, effect, active, createdAt } = operation;
  const tone = effect === 'applied' ? 'good' : active ? 'active' : effect === 'unknown' ? 'attention' : 'off';
  const values = Object.values(input).filter((value) => typeof value !== 'object');
  return { id, title: [adapter, ...values].join(' · '), word: operationWord(operation), tone, at: createdAt };
}

function NewOperationDialog(): ReactElement {
  const [host, setHost] = useState<string>();
  const loaded = useLoaded(
    useCallback(async () => ({ host, files: await cockpit.at(host).call('operation.adapters', {}) }), [host]),
  );
  const isCurrent = loaded !== null && 'value' in loaded && loaded.value.host === host;
  const names = isCurrent ? loaded.value.files.flatMap(({ name }) => name ?? []) : [];
  const [chosen, setChosen] = useField('adapter', '');
  const adapter = names.includes(chosen) ? chosen : (names[0] ?? '');
  const [text, setText] = useField('text', '{}');

  async function run(): Promise<void> {
    const input = JSON.parse(text) as Operation['input'];
    showBackground('operations', (await cockpit.at(host).call('operation.submit', { adapter, input })).id);
  }
  return (
    <FormDialog title="New operation" submit={{ label: 'Submit', busyLabel: 'Submitting…', run, disabled: !adapter }}>
      <HostChoice host={host} onChange={setHost} />
      <WhenLoaded loaded={loaded} meanwhile="">
        {(listing) => <AdapterProblems {...listing} />}
      </WhenLoaded>
      {adapter && (
        <>
          <Select label="Adapter" value={adapter} onChange={setChosen} choices={names.map((name) => [name, name])} />
          <TextField label="Input, as JSON" rows={5} value={text} onChange={setText} />
        </>
      )}
    </FormDialog>
  );
}

function AdapterProblems({ files, host }: { files: OutputOf<'operation.adapters'>; host?: string }): ReactNode {
  const home = useCockpit((state) => state.status?.home) ?? '';
  const folder = host ? `the data folder’s adapters folder on ${host}` : `${displayPath(home)}/adapters`;
  if (files.length === 0) return <p className="muted">No adapter is registered. Put an adapter’s file in {folder}.</p>;
  return files.flatMap(({ file, errors }) =>
    errors.map((error) => (
      <p key={file + error} className="error">
        {displayPath(file, host)}: {error}
      </p>
    )),
  );
}

function Body({ operation }: { operation: Operation }): ReactElement {
  const { id, effect, active, cancelled, revision, calls } = operation;
  const asker = useAsker();
  const recover = (verb: 'reconcile' | 'resume') => () =>
    cockpit.call(`operation.${verb}`, { operation: id, revision, action: crypto.randomUUID() });
  const isUnknown = effect === 'unknown' && !active;
  const isOpen = effect !== 'applied' && !cancelled;
  return (
    <>
      <Head
        item={asItem(operation)}
        actions={{
          Reconcile: isUnknown && recover('reconcile'),
          [effect === 'unknown' ? 'Repeat if safe' : 'Dispatch']: isOpen && !active && recover('resume'),
          Cancel: isOpen && (() => cockpit.call('operation.cancel', { operation: id })),
          'Delete…':
            !active &&
            (effect !== 'unknown' || cancelled) &&
            (() =>
              confirmDelete('operation', 'Its input, receipt and history go for good. Nothing is undone outside.', () =>
                cockpit.call('operation.delete', { operation: id }),
              )),
        }}
        facts={{
          Reason: operation.reason,
          Account: operation.account,
          Calls: String(calls),
          'Asked by': asker(operation.askedBy),
        }}
      />
      {isUnknown && (
        <p className="task-need">
          It may or may not have happened. Reconcile asks the other side for its receipt, and changes nothing there.
        </p>
      )}
      <Part heading="Input">
        <CodeBlock text={JSON.stringify(operation.input, null, 2)} language="json" />
      </Part>
      {effect === 'applied' && (
        <Part heading="Receipt">
          <CodeBlock text={JSON.stringify(operation.receipt, null, 2)} language="json" />
        </Part>
      )}
      <History of="operation" id={id} />
    </>
  );
}

function Detail({ id }: { id: string }): ReactElement {
  const loaded = useFresh(useCallback(() => cockpit.call('operation.get', { operation: id }), [id]));
  return (
    <WhenLoaded loaded={loaded} meanwhile="">
      {(operation) => <Body operation={operation} />}
    </WhenLoaded>
  );
}

export const operations: Kind = {
  label: 'Operations',
  icon: Send,
  whenEmpty:
    'An operation makes an outside change, such as filing a ticket, through an adapter of yours. If its reply is lost, it can be reconciled.',
  list: async () => (await cockpit.call('operation.list', {})).map(asItem),
  create: {
    label: 'New operation…',
    run: () => openDialog(<NewOperationDialog />, { owner: '', name: 'new operation' }),
  },
  Detail,
};
