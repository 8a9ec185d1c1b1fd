import { TriangleAlert } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { Approval } from '../../../shared/features/approvals/model';
import { CodeBlock, Foldable, InParts, isCheapMarkdown, Markdown, Visible } from '../../ui';
import { Diff } from '../files/Diff';
import { displayPath } from '../hosts/paths';
import './requests.css';

function Lead({ verb, approval: { cwd, host } }: { verb: string; approval: Approval }): ReactElement {
  return (
    <p className="card-lead">
      <Visible text={verb} /> in <span>{displayPath(cwd, host)}</span>
    </p>
  );
}

interface Props {
  approval: Approval;
  /** Takes the place of a command. */
  editor?: ReactNode;
}

function Subject({ approval, editor }: Props): ReactElement {
  const { detail, cwd } = approval;
  switch (detail.kind) {
    case 'command':
      return (
        <>
          <Lead verb="Run" approval={approval} />
          {editor || <CodeBlock text={approval.script ?? detail.command} language="bash" />}
          <InParts items={Object.entries(detail.options)}>
            {([name, value]) => (
              <code key={name} className="card-note">
                <Visible text={`${name}: ${JSON.stringify(value)}`} />
              </code>
            )}
          </InParts>
        </>
      );
    case 'edit':
      return (
        <>
          <Lead verb="Working" approval={approval} />
          <InParts items={detail.files}>{(file, index) => <Diff key={index} file={file} cwd={cwd} />}</InParts>
        </>
      );
    case 'question':
      return <Lead verb="Working" approval={approval} />;
    case 'plan':
      return (
        <>
          <Lead verb="Carry out this plan" approval={approval} />
          {isCheapMarkdown(detail.text) ? (
            <Foldable lineCount={1}>{() => <Markdown text={detail.text} />}</Foldable>
          ) : (
            <>
              <CodeBlock text={detail.text} />
              <p className="card-note">Too large or complex to format, so shown as plain text.</p>
            </>
          )}
        </>
      );
    case 'trust':
      return (
        <>
          <Lead verb="Starting" approval={approval} />
          <CodeBlock text={detail.text} />
        </>
      );
    case 'tool':
      return (
        <>
          <Lead
            verb={`Use ${detail.tool}${detail.server ? ` from the MCP server ${detail.server}` : ''}`}
            approval={approval}
          />
          <CodeBlock text={JSON.stringify(detail.input, null, 2)} language="json" />
        </>
      );
  }
}

/** Exactly what is asked, or the summary of an abridged request. The agent's own description comes after it, and never in its place. */
export function RequestDetail(props: Props): ReactElement {
  const { detail, hints, abridged, summary } = props.approval;
  return (
    <>
      {abridged ? <CodeBlock text={summary} /> : <Subject {...props} />}
      <InParts items={hints}>
        {(hint) => (
          <p key={hint} className="hint">
            <TriangleAlert />
            <span>
              <Visible text={hint} />
            </span>
          </p>
        )}
      </InParts>
      {'description' in detail && detail.description && (
        <p className="card-note">
          <Visible text={detail.description} />
        </p>
      )}
    </>
  );
}
