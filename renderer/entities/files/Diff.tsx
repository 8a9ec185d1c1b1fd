import { memo, type ReactElement } from 'react';
import { CHANGE_VERBS, type FileChange } from '../../../shared/features/approvals/model';
import { plural, revealInvisible } from '../../../shared/lib/text';
import { diffParts, Foldable, Highlighted, Parts, pathWithin, Visible } from '../../ui';
import { displayPath } from '../hosts/paths';

const LINE_KINDS: Record<string, string> = { '+': 'added', '-': 'removed' };
// More than a folded box can show.
const FIRST_LINES = 40;

function Line({ line, language }: { line: string; language?: string }): ReactElement {
  const sign = line.charAt(0);
  const start = /^@@ -\S+ \+(\d+)/.exec(line)?.[1];
  if (sign === '@' || sign === '\\')
    return <div className="diff-line gap">{start ? ` Line ${start}` : revealInvisible(line)}</div>;
  return (
    <div className="diff-line" data-kind={LINE_KINDS[sign]}>
      <span className={LINE_KINDS[sign]}>{sign}</span>
      <Highlighted text={line.slice(1).replace(/\r$/, '')} language={language} />
    </div>
  );
}

export const Diff = memo(function Diff({ file, cwd }: { file: FileChange; cwd: string }): ReactElement {
  const { path, change, movedTo, diff } = file;
  const count = (sign: string): number => diff.filter((line) => line.startsWith(sign)).length;
  const name = (full: string): string => pathWithin(cwd, full) ?? displayPath(full);
  const lines = change === 'edit' ? diff : diff.slice(1);
  const extension = path
    .split(/[./\\]/)
    .at(-1)
    ?.toLowerCase();
  const parts = diffParts(lines);
  const first = parts[0]?.slice(0, FIRST_LINES) ?? [];
  const draw = (part: string[]): ReactElement => (
    <pre>
      {lines.length === 0 && <code className="muted">{change === 'edit' ? 'No change' : 'An empty file'}</code>}
      {part.map((line, index) => (
        <Line key={index} line={line} language={extension} />
      ))}
    </pre>
  );
  return (
    <>
      <p className="file-name">
        <span className="muted">{movedTo ? 'Move' : CHANGE_VERBS[change]}</span>
        <code>
          <Visible text={movedTo ? `${name(path)} → ${name(movedTo)}` : name(path)} />
        </code>
        <span className="push-right added" title={plural(count('+'), 'added line')}>
          +{count('+')}
        </span>
        <span className="removed" title={plural(count('-'), 'removed line')}>
          −{count('-')}
        </span>
      </p>
      <Foldable lineCount={lines.length} hasMore={parts.length > 1}>
        {(unfolded) => (unfolded ? <Parts parts={parts}>{draw}</Parts> : draw(first))}
      </Foldable>
    </>
  );
});
