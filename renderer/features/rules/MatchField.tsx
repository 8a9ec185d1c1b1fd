import { TriangleAlert } from 'lucide-react';
import type { ReactElement } from 'react';
import type { RuleMatch } from '../../../shared/features/approvals/rule';
import type { RuleInput } from '../../../shared/features/approvals/rule-input';
import { runsAnything } from '../../../shared/features/approvals/runs-anything';
import { Select, Visible } from '../../ui';

type Kind = RuleMatch['kind'];

/** A match as the operator types it. */
export interface TypedMatch {
  kind: Kind;
  text: string;
}

export const KINDS: Record<Kind, { label: string; field: string; example: string }> = {
  exact: { label: 'Exactly this command', field: 'Command', example: 'npm test' },
  prefix: { label: 'Commands that start with this', field: 'Command', example: 'npm test' },
  edit: { label: 'Edits to these files', field: 'Pattern', example: 'src/**/*.ts' },
  read: { label: 'Reads in this folder', field: 'Folder', example: '~/notes' },
  fetch: { label: 'Fetches from this domain', field: 'Domain', example: 'docs.rs or *.example.com' },
  mcp: { label: 'This MCP tool', field: 'Server and tool', example: 'github/get_issue or github/*' },
};

export const inputFor = ({ kind, text }: TypedMatch): Omit<RuleInput, 'cwd'> =>
  kind === 'exact' || kind === 'prefix' ? { argv: [text], prefix: kind === 'prefix' } : { [kind]: text.trim() };

interface Props extends TypedMatch {
  autoFocus?: boolean;
  onChange: (changes: Partial<TypedMatch>) => void;
}

export function MatchField({ kind, text, autoFocus, onChange }: Props): ReactElement {
  const choices = Object.entries(KINDS).map(([each, { label }]): [Kind, string] => [each as Kind, label]);
  return (
    <>
      <Select label="What" value={kind} choices={choices} onChange={(kind) => onChange({ kind })} />
      <textarea
        className="input command-editor"
        aria-label={KINDS[kind].field}
        placeholder={KINDS[kind].example}
        rows={1}
        spellCheck={false}
        autoFocus={autoFocus}
        value={text}
        onChange={({ target }) => onChange({ text: target.value })}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
          event.preventDefault();
          event.currentTarget.form?.requestSubmit();
        }}
      />
    </>
  );
}

/** For a match that is to allow. */
export function MatchWarning({ match }: { match: RuleMatch | undefined }): ReactElement | null {
  const warning = match && runsAnything(match);
  if (!warning) return null;
  return (
    <span className="hint" role="note">
      <TriangleAlert />
      <span>
        <Visible text={warning} />
      </span>
    </span>
  );
}
