import { CircleAlert } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { ErrorBoundary } from 'react-error-boundary';
import { oneLine } from '../../shared/lib/text';
import { toFailure } from '../../shared/protocol/errors';
import { Button } from './buttons';

interface Props {
  /** What it holds, as in "This panel". */
  name: string;
  /** It tries again by itself when one of these changes. */
  resetKeys?: unknown[];
  /** Other ways on, beside "Try again". */
  actions?: ReactNode;
  children: ReactNode;
}

/** Keeps a failure to draw within one part of the window. */
export function Boundary({ name, resetKeys, actions, children }: Props): ReactElement {
  return (
    <ErrorBoundary
      resetKeys={resetKeys}
      fallbackRender={({ error, resetErrorBoundary }) => (
        <div className="empty-state draw-failure" role="alert">
          <CircleAlert />
          <h2>{name} could not be drawn</h2>
          <p>{oneLine(toFailure(error).message, 200)}</p>
          <div className="row">
            <Button run={() => resetErrorBoundary()}>Try again</Button>
            {actions}
          </div>
        </div>
      )}
    >
      {children}
    </ErrorBoundary>
  );
}
