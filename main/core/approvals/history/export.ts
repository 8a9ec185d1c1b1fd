import { stringify } from 'csv-stringify/sync';
import { rulesOf, type ApprovalRecord } from '../../../../shared/features/approvals/model';
import { inertJson, revealInvisible } from '../../../../shared/lib/text';

const time = (at: number | null): string | null => (at === null ? null : new Date(at).toISOString());

const COLUMNS: Record<string, (record: ApprovalRecord) => string | null | undefined> = {
  id: ({ id }) => id,
  askedAt: ({ createdAt }) => time(createdAt),
  session: ({ sessionTitle }) => sessionTitle,
  sessionId: ({ sessionId }) => sessionId,
  agent: ({ agent }) => agent,
  subagent: ({ subagent }) => subagent,
  cwd: ({ cwd }) => cwd,
  kind: ({ kind }) => kind,
  summary: ({ summary }) => summary,
  tool: ({ tool }) => tool,
  input: ({ input }) => inertJson(input),
  identity: ({ evidence }) => evidence?.identity.outcome,
  conversation: ({ evidence }) => evidence?.identity.nativeId,
  pid: ({ pid }) => String(pid),
  decision: ({ decision }) => decision,
  decidedBy: ({ decidedBy }) => decidedBy,
  rule: (record) =>
    rulesOf(record)
      .map(({ text }) => text)
      .join('; '),
  reason: ({ reason }) => reason,
  answers: ({ answers }) => answers?.join('\n'),
  editedCommand: ({ editedCommand }) => editedCommand,
  grant: ({ grant }) => grant,
  decidedAt: ({ decidedAt }) => time(decidedAt),
  state: ({ state }) => state,
  outcome: ({ outcome }) => outcome,
  settledAt: ({ settledAt }) => time(settledAt),
  fingerprint: ({ fingerprint }) => fingerprint,
  device: ({ device }) => device?.name,
  unsentReason: ({ unsentReason }) => unsentReason,
};

/** A spreadsheet may trim a cell before it looks for a formula, so the cell is trimmed before it is defused. */
function csvLine(cells: (string | null | undefined)[]): string {
  const texts = cells.map((cell) => revealInvisible(cell ?? '').trimStart());
  return stringify([texts], { quoted: true, escape_formulas: true, record_delimiter: 'windows' });
}

export const FORMATS = {
  jsonl: { head: '', line: (record: ApprovalRecord): string => `${inertJson(record)}\n` },
  csv: {
    // Without the byte-order mark, Excel does not read it as UTF-8.
    head: `\ufeff${csvLine(Object.keys(COLUMNS))}`,
    line: (record: ApprovalRecord): string => csvLine(Object.values(COLUMNS).map((cell) => cell(record))),
  },
};
