import { type ReactElement, type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { type Approval, CHANGE_VERBS, type FileChange } from '../../shared/model/approval';
import { plural, revealInvisible } from '../../shared/text';
import { displayPath, pathWithin } from '../ui/paths';

const DIFF_LINE_KINDS: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'gap', '\\': 'gap' };
const FIRST_LINES = 200;

/** A long text starts folded, and says so, so that no part of it can be overlooked. */
function Foldable({
  lineCount,
  children,
}: {
  lineCount: number;
  children: (unfolded: boolean) => ReactNode;
}): ReactElement {
  const box = useRef<HTMLPreElement>(null);
  const [overflows, setOverflows] = useState(false);
  const [unfolded, setUnfolded] = useState(false);
  useLayoutEffect(() => {
    const element = box.current;
    if (!element || unfolded) return;
    const measure = (): void => setOverflows(element.scrollHeight > element.clientHeight);
    const resizes = new ResizeObserver(measure);
    resizes.observe(element);
    measure();
    return () => resizes.disconnect();
  }, [unfolded]);

  return (
    <div className="code-box" data-folded={!unfolded}>
      <pre ref={box}>{children(unfolded)}</pre>
      {overflows && (
        <button className="unfold" onClick={() => setUnfolded(!unfolded)}>
          {unfolded ? 'Show less' : `There is more: show all${lineCount > 1 ? ` ${lineCount} lines` : ''}`}
        </button>
      )}
    </div>
  );
}

function Text({ text }: { text: string }): ReactElement {
  return <Foldable lineCount={text.split('\n').length}>{() => <code>{revealInvisible(text)}</code>}</Foldable>;
}

function Diff({ file: { path, change, diff }, cwd }: { file: FileChange; cwd: string }): ReactElement {
  const count = (sign: string): number => diff.filter((line) => line.startsWith(sign)).length;
  const inside = pathWithin(cwd, path);
  const lines = change === 'edit' ? diff : diff.slice(1);
  return (
    <>
      <p className="file-name">
        <span className="muted">{CHANGE_VERBS[change]}</span>
        <code>{inside === null ? displayPath(path) : revealInvisible(inside)}</code>
        <span className="push-right added" title={plural(count('+'), 'added line')}>
          +{count('+')}
        </span>
        <span className="removed" title={plural(count('-'), 'removed line')}>
          −{count('-')}
        </span>
      </p>
      <Foldable lineCount={lines.length}>
        {(unfolded) =>
          lines.length === 0 ? (
            <code className="muted">{change === 'edit' ? 'No change' : 'An empty file'}</code>
          ) : (
            (unfolded ? lines : lines.slice(0, FIRST_LINES)).map((line, index) => (
              <div key={index} className={`diff-line ${DIFF_LINE_KINDS[line.charAt(0)] ?? ''}`}>
                {revealInvisible(line.replace(/\r$/, ''))}
              </div>
            ))
          )
        }
      </Foldable>
    </>
  );
}

function Lead({ verb, cwd }: { verb: string; cwd: string }): ReactElement {
  return (
    <p className="card-lead">
      {verb} in <span>{displayPath(cwd)}</span>
    </p>
  );
}

/** Exactly what is asked. The agent's own description comes after it, and never in its place. */
export function RequestDetail({ approval: { detail, cwd } }: { approval: Approval }): ReactElement {
  switch (detail.kind) {
    case 'command':
      return (
        <>
          <Lead verb="Run" cwd={cwd} />
          <Text text={detail.command} />
          {Object.entries(detail.options).map(([name, value]) => (
            <code key={name} className="card-note">
              {revealInvisible(`${name}: ${JSON.stringify(value)}`)}
            </code>
          ))}
          {detail.description && <p className="card-note">{revealInvisible(detail.description)}</p>}
        </>
      );
    case 'edit':
      return (
        <>
          <Lead verb="Working" cwd={cwd} />
          {detail.files.map((file) => (
            <Diff key={file.path} file={file} cwd={cwd} />
          ))}
        </>
      );
    case 'question':
      return <Lead verb="Working" cwd={cwd} />;
    case 'plan':
      return (
        <>
          <Lead verb="Carry out this plan" cwd={cwd} />
          <Text text={detail.text} />
        </>
      );
    case 'tool':
      return (
        <>
          <Lead verb={`Use ${revealInvisible(detail.tool)}`} cwd={cwd} />
          <Text text={JSON.stringify(detail.input, null, 2)} />
        </>
      );
  }
}
