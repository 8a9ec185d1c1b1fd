import { useState, type ReactNode } from 'react';
import { UntrustedFork } from '../../../shared/features/pull-requests/model';
import type { Session } from '../../../shared/features/sessions/model';
import type { Workspace } from '../../../shared/features/workspaces/model';
import { revealDisguises } from '../../../shared/lib/text';
import type { InputOf } from '../../../shared/protocol/commands';
import { toFailure } from '../../../shared/protocol/errors';
import { cockpit, useCommand } from '../../data';
import { Switch, TextField } from '../../ui';

interface GitHubStart {
  /** The field, with what it names and any question about trust. */
  view: ReactNode;
  /** Says what will happen. */
  note: string;
  start: (input: Omit<InputOf<'session.from-github'>, 'reference'>) => Promise<Session>;
}

const KIND_WORDS = { issue: 'Issue', 'pull-request': 'Pull request' };

/** Starting from an issue or a pull request. GitHub is asked only while the field shows. */
export function useGitHubStart(
  workspace: Workspace | undefined,
  field: { value: string; onChange: (value: string) => void },
  isShown: boolean,
): GitHubStart {
  const { path: cwd = '', host } = workspace ?? {};
  const reference = field.value.trim();
  const { data: topics = [], error } = useCommand('pr.topics', { cwd }, { host, enabled: isShown });
  const [asked, setAsked] = useState<UntrustedFork & { reference: string; isTrusted: boolean }>();
  const fork = asked?.reference === reference ? asked : undefined;
  const topic = topics.find(({ number }) => String(number) === /(\d+)$/.exec(reference)?.[1]);

  const start: GitHubStart['start'] = async (input) => {
    const trust = fork?.isTrusted ? fork.commit : undefined;
    try {
      return await cockpit.at(host).call('session.from-github', { ...input, reference, trust });
    } catch (failure) {
      const { code, details } = toFailure(failure);
      if (code !== 'UNTRUSTED_FORK') throw failure;
      setAsked({ ...UntrustedFork.parse(details), reference, isTrusted: false });
      throw new Error('It comes from a fork. The set-up command and the agent’s hooks would run its code as you.', {
        cause: failure,
      });
    }
  };

  const view = isShown && (
    <div className="field">
      <TextField
        label="Issue or pull request"
        placeholder="Its number or address"
        list="topics"
        autoFocus={field.value === ''}
        spellCheck={false}
        {...field}
      />
      <datalist id="topics">
        {topics.map(({ number, kind, title }) => (
          <option key={number} value={`#${number}`} label={`${KIND_WORDS[kind]}: ${revealDisguises(title)}`} />
        ))}
      </datalist>
      {topic && <small className="muted truncate">{revealDisguises(topic.title)}</small>}
      {error && !reference && <small className="error">{toFailure(error).message}</small>}
      {fork && (
        <div className="inline-form launch-trust">
          <Switch
            label={`I trust commit ${fork.commit.slice(0, 7)} of ${fork.repository ?? 'this fork'}`}
            on={fork.isTrusted}
            onChange={(isTrusted) => setAsked({ ...fork, isTrusted })}
          />
          <a href={`${fork.url}/files`} target="_blank" rel="noreferrer">
            Read it on GitHub
          </a>
        </div>
      )}
    </div>
  );
  const what = topic?.kind === 'pull-request' ? ', on its branch' : topic ? '. The issue is the first prompt' : '';
  return { view, start, note: `In a new worktree${what}` };
}
