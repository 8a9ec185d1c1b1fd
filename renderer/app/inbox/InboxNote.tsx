import type { ReactElement } from 'react';
import { Button } from '../../ui';

export function InboxNote({ text, action, run }: { text: string; action: string; run: () => unknown }): ReactElement {
  return (
    <p className="notice inbox-note">
      <span>{text}</span>
      <Button look="quiet" run={run}>
        {action}
      </Button>
    </p>
  );
}
