import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import { Button, IconButton } from '../../ui';

interface Props {
  text: string;
  action: string;
  run: () => unknown;
  dismiss?: () => unknown;
}

export function InboxNote({ text, action, run, dismiss }: Props): ReactElement {
  return (
    <p className="notice inbox-note">
      <span title={text}>{text}</span>
      <Button look={dismiss ? undefined : 'quiet'} run={run}>
        {action}
      </Button>
      {dismiss && <IconButton label="No thanks" icon={X} run={dismiss} />}
    </p>
  );
}
