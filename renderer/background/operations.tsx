import { Send } from 'lucide-react';
import { type ReactElement, useCallback, useState } from 'react';
import { operationWord } from '../../shared/background-text';
import type { OutputOf } from '../../shared/commands';
import type { Operation } from '../../shared/model/background';
import { cockpit } from '../cockpit/connection';
import { useCockpit } from '../cockpit/store';
import { showBackground } from '../stage/store';
import { CodeBlock } from '../text/Code';
import { FormDialog, openDialog } from '../ui/Dialog';
import { displayPath } from '../ui/paths';
import { Select } from '../ui/Select';
import { TextField } from '../ui/TextField';
import { WhenLoaded } from '../ui/use-loaded';
import { useAsker } from './fields';
import { Head, History, type Item, type Kind, Part, useFresh } from './parts';

function asItem(operation: Operation): Item {
  const { id, adapter, input, effect, active, createdAt } = operation;
  const tone = effect === 'applied' ? 'good' : active ? 'active' : effect === 'unknown' ? 'attention' : 'off';
  const values = Object.values(input).filter((value) => typeof value !== 'object');
  return { id, title: [adapter, ...values].join(' · '), word: operationWord(operation), tone, at: createdAt };
}

function NewOperationDialog({ files }: { files: OutputOf<'operation.adapters'> }): ReactElement {
  const home = useCockpit((state) => state.status?.home) ?? '';
  const names = files.flatMap(({ name }) => name ?? []);
  const [adapter, setAdapter] = useState(names[0] ?? '');
  const [text, setText] = useState('{}');
  // A second click after a lost reply finds the first operation.
  const [key] = useState(() => crypto.randomUUID());
  async function run(): Promise<void> {
    const input = JSON.parse(text) as Operation['input'];
    showBackground('operations', (await cockpit.call('operation.submit', { adapter, input }, key)).id);
  }
  return (
    <FormDialog title="New operation" submit={{ label: 'Submit', busyLabel: 'Submitting…', run, disabled: !adapter }}>
      {files.flatMap(({ file, errors }) =>
        errors.map((error) => (
          <p key={file + error} className="error">
            {displayPath(file)}: {error}
          </p>
        )),
      )}
      {adapter ? (
        <>
          <Select label="Adapter" value={adapter} onChange={setAdapter} choices={names.map((name) => [name, name])} />
          <TextField label="Input, as JSON" rows={5} value={text} onChange={setText} />
        </>
      ) : (
        <p className="muted">No adapter is registered. Put an adapter’s file in {displayPath(home)}/adapters.</p>
      )}
    </FormDialog>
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
    run: async () => openDialog(<NewOperationDialog files={await cockpit.call('operation.adapters', {})} />),
  },
  Detail,
};
