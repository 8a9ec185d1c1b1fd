import type { ReactElement } from 'react';
import { plural } from '../../../shared/lib/text';
import { cockpit, openForm, useField } from '../../data';
import { useShownChanges, type Reviewed } from '../../entities';
import { FormDialog, ItemList, TextField } from '../../ui';

function CommitDialog({ reviewed }: { reviewed: Reviewed }): ReactElement {
  const [{ uncommittedFiles, fingerprint }, act, changed] = useShownChanges(reviewed);
  const [message, setMessage] = useField('message', '');
  const run = act(() =>
    cockpit.call('changes.commit', { session: reviewed.sessionId, message: message.trim(), fingerprint }),
  );
  return (
    <FormDialog title="Commit" submit={{ label: 'Commit', busyLabel: 'Committing…', run, disabled: !message.trim() }}>
      <ItemList heading={`${plural(uncommittedFiles.length, 'file')} to commit`} items={uncommittedFiles} />
      {changed}
      <TextField label="Message" rows={4} value={message} onChange={setMessage} autoFocus />
    </FormDialog>
  );
}

export const confirmCommit = (reviewed: Reviewed): Promise<void> =>
  openForm(<CommitDialog reviewed={reviewed} />, { owner: reviewed.sessionId, name: 'commit' });
