import { Send } from 'lucide-react';
import { useState, type ReactElement, type ReactNode } from 'react';
import type { Operation } from '../../../shared/features/background/model';
import { operationWord } from '../../../shared/features/background/text';
import type { OutputOf } from '../../../shared/protocol/commands';
import { cockpit, openForm, useCommand, useField, useReplica } from '../../data';
import { displayPath, HostChoice } from '../../entities';
import { CodeBlock, FormDialog, Part, Select, TextField, WhenLoaded } from '../../ui';
import { useRequesterName } from './fields';
import { showBackground } from './page';
import { confirmDelete, detailView, Head, History, type Item, type TabSpec } from './parts';

function asItem(operation: Operation): Item {
  const { id, adapter, input, effect, active, createdAt } = operation;
  const tone = effect === 'applied' ? 'good' : active ? 'active' : effect === 'unknown' ? 'attention' : 'off';
  const values = Object.values(input).filter((value) => typeof value !== 'object');
  return { id, title: [adapter, ...values].join(' · '), word: operationWord(operation), tone, at: createdAt };
}

function NewOperationDialog(): ReactElement {
  const [host, setHost] = useState<string>();
  const adapters = useCommand('operation.adapters', {}, { host, placeholderData: undefined });
  const names = adapters.data?.flatMap(({ name }) => name ?? []) ?? [];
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
      <WhenLoaded query={adapters}>{(files) => <AdapterProblems files={files} host={host} />}</WhenLoaded>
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
  const home = useReplica((state) => state.status?.home) ?? '';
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

function Body({ value: operation }: { value: Operation }): ReactElement {
  const { id, effect, active, cancelled, revision, calls } = operation;
  const requester = useRequesterName();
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
              confirmDelete(
                'operation',
                'Its input, receipt and history are deleted for good. Nothing is undone outside.',
                () => cockpit.call('operation.delete', { operation: id }),
              )),
        }}
        facts={{
          Reason: operation.reason,
          Account: operation.account,
          Calls: String(calls),
          'Asked by': requester(operation.askedBy),
        }}
      />
      {isUnknown && (
        <p className="callout">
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

export const operations: TabSpec = {
  label: 'Operations',
  icon: Send,
  whenEmpty:
    'An operation makes an outside change, such as filing a ticket, through an adapter of yours. If its reply is lost, it can be reconciled.',
  list: async () => (await cockpit.call('operation.list', {})).map(asItem),
  create: {
    label: 'New operation…',
    run: () => openForm(<NewOperationDialog />, { owner: '', name: 'new operation' }),
  },
  Detail: detailView((operation) => cockpit.call('operation.get', { operation }), Body),
};
