import type { ReactElement } from 'react';
import * as z from 'zod';
import type { Workspace } from '../../../shared/features/workspaces/model';
import { cockpit, sendDraft, setDraft, useDraft } from '../../data';
import { submits, TextField, useWork } from '../../ui';

const COMMANDS = {
  setup: {
    label: 'Set-up command',
    placeholder: 'npm ci && cp "$WHEELHOUSE_SOURCE/.env" .',
    note: 'Your shell runs it in each new worktree, without asking, before the agent starts.',
  },
  runCommand: {
    label: 'Run command',
    placeholder: 'npm run dev -- --port "${PORT:-3000}"',
    note: 'Run starts it in a shell. Each worktree has a PORT of its own.',
  },
};

export function CommandField({ workspace, name }: { workspace: Workspace; name: keyof typeof COMMANDS }): ReactElement {
  const { label, placeholder, note } = COMMANDS[name];
  const draft = { owner: workspace.id, name: label.toLowerCase() };
  const text = useDraft(draft, z.string()) ?? workspace[name];
  const isSaved = text.trim() === workspace[name];
  const { failure, run } = useWork();
  const save = (): unknown =>
    sendDraft(draft, (key) => cockpit.call('workspace.configure', { workspace: workspace.id, [name]: text }, key));
  return (
    <form className="field command-field" onSubmit={submits(() => run(save))}>
      <TextField
        label={label}
        placeholder={placeholder}
        rows={2}
        spellCheck={false}
        value={text}
        onChange={(now) => setDraft(draft, now)}
      />
      <div className="inline-form">
        <small className="muted">{note}</small>
        <button className="button push-right" disabled={isSaved}>
          {isSaved && workspace[name] ? 'Saved' : 'Save'}
        </button>
      </div>
      {failure}
    </form>
  );
}
