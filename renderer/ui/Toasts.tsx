import { CircleAlert, Info, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { create } from 'zustand';
import { toFailure } from '../../shared/protocol/errors';

const NOTE_MS = 4_000;
const UNDO_MS = 15_000;

interface Toast {
  kind: 'error' | 'note';
  message: string;
  undo?: () => void;
  undoLabel: string;
}

const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

function dismiss(gone: Toast): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((toast) => toast !== gone) }));
}

/** An error stays until it is dismissed. */
export function showToast(kind: Toast['kind'], message: string, undo?: () => void, undoLabel = 'Undo'): void {
  const toast = { kind, message, undo, undoLabel };
  useToasts.setState(({ toasts }) => ({ toasts: [...toasts.filter((each) => each.message !== message), toast] }));
  if (kind === 'note') setTimeout(() => dismiss(toast), undo ? UNDO_MS : NOTE_MS);
}

/** Runs something that has no place of its own to show a failure. */
export function attempt(work: () => unknown): void {
  new Promise((resolve) => resolve(work())).catch((error: unknown) => showToast('error', toFailure(error).message));
}

export function Toasts(): ReactElement {
  const toasts = useToasts((state) => state.toasts);
  return (
    <div className="toasts">
      {toasts.map((toast) => (
        <div key={toast.message} className="floating toast" role={toast.kind === 'error' ? 'alert' : 'status'}>
          {toast.kind === 'error' ? <CircleAlert className="error" /> : <Info className="muted" />}
          <span>{toast.message}</span>
          {toast.undo && (
            <button
              className="button"
              onClick={() => {
                toast.undo?.();
                dismiss(toast);
              }}
            >
              {toast.undoLabel}
            </button>
          )}
          <button className="icon-button" aria-label="Dismiss" onClick={() => dismiss(toast)}>
            <X />
          </button>
        </div>
      ))}
    </div>
  );
}
