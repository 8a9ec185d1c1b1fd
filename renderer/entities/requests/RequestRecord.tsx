import type { ReactElement } from 'react';
import { describeRules, type ApprovalRecord } from '../../../shared/features/approvals/model';
import { duration } from '../../../shared/lib/text';
import { cockpit } from '../../data';
import { CodeBlock, Facts, InfoDialog, openDialog, useWork } from '../../ui';
import { openUndo } from '../files/undo';
import { RequestDetail } from './RequestDetail';
import { outcomeOf } from './outcome';
import './requests.css';

const DECIDERS = {
  operator: 'You',
  terminal: 'Someone at its terminal',
  rule: 'A rule',
  integration: 'An integration',
};

function factsOf(record: ApprovalRecord): Record<string, string | null | undefined> {
  const { sessionTitle, agent, subagent, createdAt, decidedBy, rule, grants, grant, evidence } = record;
  const answeredAt = record.decidedAt ?? record.settledAt;
  return {
    Session: `${sessionTitle} (${agent}${subagent ? `, ${subagent} subagent` : ''})`,
    Asked: new Date(createdAt).toLocaleString(),
    Waited: answeredAt && !rule ? duration(answeredAt - createdAt) : null,
    'Decided by': rule ? describeRules(record).replace(/^the/, 'The') : decidedBy && DECIDERS[decidedBy],
    'Asked because': record.whyAsked?.reason,
    Device: record.device?.name,
    Integration: record.integration,
    Guidance: record.reason,
    'Guidance, not sent': record.unsentReason,
    'Also chosen': grants.find(({ id }) => id === grant)?.label,
    Outcome: outcomeOf(record).text,
    Identity: evidence && (evidence.identity.reason ?? 'Verified'),
  };
}

const mayHaveWritten = ({ detail, decision, state }: ApprovalRecord): boolean =>
  ['command', 'edit', 'tool'].includes(detail.kind) && (decision === 'allow' || state === 'answered_elsewhere');

/** All that is known of one request. */
export function RequestRecord({ record }: { record: ApprovalRecord }): ReactElement {
  const { id, fingerprint, channel, pid, tool, input, evidence, detail } = record;
  const { button, failure } = useWork();
  return (
    <div className="record">
      <RequestDetail approval={record} />
      {detail.kind === 'question' && <p>{record.summary}</p>}
      <Facts facts={factsOf(record)} />
      {mayHaveWritten(record) && (
        <p className="row">
          {button('Undo its changes…', () => openUndo({ kind: 'approval', id }))}
          {failure}
        </p>
      )}
      <details>
        <summary>Evidence and exact input</summary>
        <ul>
          {evidence?.checks.map(({ holds, text }) => (
            <li key={text}>
              {holds === null ? '?' : holds ? '✓' : '✗'} {text}
            </li>
          ))}
        </ul>
        <CodeBlock
          language="json"
          text={JSON.stringify(
            { tool, input, id, fingerprint, channel, pid, conversation: evidence?.identity.nativeId },
            null,
            2,
          )}
        />
      </details>
    </div>
  );
}

export async function openRequest(id: string): Promise<void> {
  const record = await cockpit.call('approval.show', { id });
  return openDialog(
    <InfoDialog title="Request" wide>
      <RequestRecord record={record} />
    </InfoDialog>,
  );
}
