import type { Contract } from '../../shared/contract/feature';
import { CONTRACTS } from '../../shared/features';
import { gather } from '../../shared/protocol/contracts';
import { COMMON_ERRORS } from '../../shared/protocol/errors';
import { markdownTable } from './table';

export function errorsPage(): string {
  const errors = gather([COMMON_ERRORS, ...CONTRACTS.map(({ errors }: Contract) => errors)]);
  const rows = Object.entries(errors).map(([code, meaning]) => [`\`${code}\``, meaning]);
  return `# Error codes

A command that fails prints a message that says what to do next. With \`--json\`, or over the
[socket](protocols.md#socket), the failure also has one of these codes. A script should test the code, since the
message may change. [When things fail](faults.md) covers crashes, a full disk and a damaged database.

${markdownTable(['Code', 'Meaning'], rows.sort())}
`;
}
