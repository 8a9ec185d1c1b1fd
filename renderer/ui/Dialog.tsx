import { Dialog } from 'radix-ui';
import { createContext, Suspense, use, useCallback, useState, type ReactElement, type ReactNode } from 'react';
import { ErrorBoundary } from 'react-error-boundary';
import { create } from 'zustand';
import { oneLine } from '../../shared/lib/text';
import { toFailure } from '../../shared/protocol/errors';
import { FailureMessage } from './failures';
import { submits } from './fields';

/** How a form was left. Closing it in any other way, such as by Escape, is neither. */
type FormEnd = 'submitted' | 'cancelled';

interface OpenDialog {
  key: number;
  element: ReactElement;
  onFormEnd?: (end: FormEnd) => void;
  onClosed: () => void;
}

const useDialog = create<{ open: OpenDialog | null }>(() => ({ open: null }));
let opened = 0;

/** Replaces any open dialog, and resolves when it closes. */
export function openDialog(element: ReactElement, onFormEnd?: OpenDialog['onFormEnd']): Promise<void> {
  closeDialog();
  return new Promise((onClosed) => useDialog.setState({ open: { key: opened++, element, onFormEnd, onClosed } }));
}

export function closeDialog(): void {
  useDialog.getState().open?.onClosed();
  useDialog.setState({ open: null });
}

export const useIsDialogOpen = (): boolean => useDialog((state) => state.open !== null);

export function DialogHost(): ReactElement | null {
  const open = useDialog((state) => state.open);
  return (
    open && (
      <ErrorBoundary
        key={open.key}
        fallbackRender={({ error }) => (
          <InfoDialog title="This dialog could not be drawn">
            <p className="muted">{oneLine(toFailure(error).message, 200)}</p>
          </InfoDialog>
        )}
      >
        <Suspense>{open.element}</Suspense>
      </ErrorBoundary>
    )
  );
}

export function Modal({ label, wide, children }: { label: string; wide?: boolean; children: ReactNode }): ReactElement {
  const [opener] = useState(() => document.activeElement);
  // The focus returns to the opener, unless the chosen action has moved it.
  function restoreFocus(event: Event): void {
    event.preventDefault();
    if (document.activeElement === document.body && opener instanceof HTMLElement) opener.focus();
  }
  return (
    <Dialog.Root open onOpenChange={closeDialog}>
      <Dialog.Portal>
        <Dialog.Overlay className="scrim" />
        <Dialog.Content
          className={`floating dialog ${wide ? 'wide' : ''}`}
          aria-describedby={undefined}
          onCloseAutoFocus={restoreFocus}
        >
          <Dialog.Title hidden>{label}</Dialog.Title>
          {children}
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

/** A dialog to read or to act within, with nothing to submit. */
export function InfoDialog(props: { title: string; wide?: boolean; children: ReactNode }): ReactElement {
  const { title, wide, children } = props;
  const done = useCallback((element: HTMLElement | null) => {
    if (!document.activeElement?.closest('.dialog')) element?.focus({ preventScroll: true });
  }, []);
  return (
    <Modal label={title} wide={wide}>
      <div className="dialog-body">
        <h2>{title}</h2>
        {children}
        <footer>
          <Dialog.Close ref={done} className="button">
            Done
          </Dialog.Close>
        </footer>
      </div>
    </Modal>
  );
}

const bringIntoView = (element: HTMLElement | null): void => element?.scrollIntoView({ block: 'nearest' });

export interface Choice {
  label: string;
  /** Shown while it runs. */
  busyLabel?: string;
  run: () => Promise<unknown>;
  danger?: boolean;
  disabled?: boolean;
}

interface FormDialogProps {
  title: string;
  /** What Enter does. */
  submit: Choice;
  alternative?: Choice;
  /** Stands in the footer, before the buttons. */
  footnote?: ReactNode;
  cancelLabel?: string;
  /** Its fields are ready as they are, so the focus starts on the button that submits them. */
  focusesSubmit?: boolean;
  wide?: boolean;
  children: ReactNode;
}

/** What a form shows under its title. */
export const FormNotice = createContext<ReactNode>(null);

/** Closes when a choice succeeds, and shows the failure in place when it does not. */
export function FormDialog(props: FormDialogProps): ReactElement {
  const { title, submit, alternative, footnote, cancelLabel = 'Cancel', focusesSubmit, wide, children } = props;
  const [running, setRunning] = useState<string | null>(null);
  const [error, setError] = useState<string | null>(null);

  const [own] = useState(() => useDialog.getState().open);

  function choose(choice: Choice): void {
    if (running || choice.disabled) return;

    setRunning(choice.label);
    choice.run().then(
      () => {
        if (useDialog.getState().open === own) closeDialog();
        own?.onFormEnd?.('submitted');
      },
      (failure: unknown) => {
        setError(toFailure(failure).message);
        setRunning(null);
      },
    );
  }

  // A dialog with nothing to fill in is confirmed by Enter, unless that would destroy something.
  const form = useCallback(
    (element: HTMLFormElement | null) => {
      if (focusesSubmit || !element?.querySelector('input, textarea, select'))
        element?.querySelector<HTMLElement>('.primary')?.focus({ preventScroll: focusesSubmit });
    },
    [focusesSubmit],
  );

  return (
    <Modal label={title} wide={wide}>
      <form ref={form} className="dialog-body" onSubmit={submits(() => choose(submit))}>
        <h2>{title}</h2>
        {use(FormNotice)}
        {children}
        {error && (
          <div ref={bringIntoView} className="error" role="alert">
            <FailureMessage text={error} />
          </div>
        )}
        <footer>
          {footnote && <small className="footnote">{footnote}</small>}
          <Dialog.Close className="button quiet" onClick={() => own?.onFormEnd?.('cancelled')}>
            {cancelLabel}
          </Dialog.Close>
          {alternative && (
            <button
              type="button"
              className="button"
              aria-disabled={running !== null || alternative.disabled}
              onClick={() => choose(alternative)}
            >
              {alternative.label}
            </button>
          )}
          <button
            className={`button ${submit.danger ? 'danger' : 'primary'}`}
            aria-disabled={running !== null || submit.disabled}
          >
            {(running === submit.label && submit.busyLabel) || submit.label}
          </button>
        </footer>
      </form>
    </Modal>
  );
}
