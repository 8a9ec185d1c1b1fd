import type { ReactElement, ReactNode } from 'react';
import { revealInvisible } from '../../shared/lib/text';

/** The window has buttons for what a refusal's last lines tell the command line to do. */
export const reasonIn = (message: string): string =>
  message.replace(/ [^.]*:(\n {2}wheelhouse .*)+$| ?\n.*, add: --[a-z-]+$/, '');

/** Indented lines of the message are commands to copy. */
export function FailureMessage({ text }: { text: string }): ReactElement {
  const parts = revealInvisible(text).split(/\n((?: {2}[^\n-].*(?:\n|$))+)/);
  return (
    <div className="advice">
      {parts.map((part, index) =>
        index % 2 === 0 ? part && <p key={index}>{part}</p> : <pre key={index}>{part.replace(/^ {2}/gm, '')}</pre>,
      )}
    </div>
  );
}

export function ErrorText({ children }: { children: ReactNode }): ReactNode {
  return (
    children && (
      <p className="error" role="alert">
        {children}
      </p>
    )
  );
}
