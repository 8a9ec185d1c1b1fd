import { CircleAlert, Info, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { create } from 'zustand';
import { toFailure } from '../../shared/errors';

const NOTE_MS = 4_000;

interface Toast {
  kind: 'error' | 'note';
  message: string;
}

const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

function dismiss(message: string): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((toast) => toast.message !== message) }));
}

/** An error stays until it is dismissed. */
export function showToast(kind: Toast['kind'], message: string): void {
  dismiss(message);
  useToasts.setState(({ toasts }) => ({ toasts: [...toasts, { kind, message }] }));
  if (kind === 'note') setTimeout(() => dismiss(message), NOTE_MS);
}

/** Runs something that has no place of its own to show a failure. */
export function attempt(work: () => unknown): void {
  new Promise((resolve) => resolve(work())).catch((error: unknown) => showToast('error', toFailure(error).message));
}

export function Toasts(): ReactElement {
  const toasts = useToasts((state) => state.toasts);
  return (
    <div className="toasts">
      {toasts.map(({ kind, message }) => (
        <div key={message} className="floating toast" role={kind === 'error' ? 'alert' : 'status'}>
          {kind === 'error' ? <CircleAlert className="error" /> : <Info className="muted" />}
          <span>{message}</span>
          <button className="icon-button" aria-label="Dismiss" onClick={() => dismiss(message)}>
            <X />
          </button>
        </div>
      ))}
    </div>
  );
}
