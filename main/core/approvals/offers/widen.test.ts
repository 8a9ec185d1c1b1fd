import { expect, test } from 'vitest';
import { describeMatch } from '../../../../shared/features/approvals/rule';
import { widerThan } from './widen';

test.each([
  ['npm run build -- -x', 'npm run build …'],
  ['npm test', 'npm test …'],
  ['tail -20', 'tail …'],
  ['git -C api log -3', 'git -C api log …'],
  ['git commit -m x', 'git commit …'],
  ['python3 -m pytest tests/a.py', 'python3 -m pytest …'],
  ['node tools/x.js --all', 'node tools/x.js …'],
  ['node --version', 'node --version …'],
  ['timeout 60 cargo test --lib', 'timeout 60 cargo test …'],
  ['uv run pytest -q', 'uv run pytest …'],
  ['gh pr view 12', 'gh pr view …'],
])('%s widens first to %s', (line, wide) => {
  expect(describeMatch(widerThan({ kind: 'exact', argv: line.split(' ') })[0])).toBe(wide);
});

test('a file widens to its folder, a tool to its server, and the shortest prefix no further', () => {
  expect(widerThan({ kind: 'edit', pattern: 'src/a.ts' })).toEqual([{ kind: 'edit', pattern: 'src/**' }]);
  expect(widerThan({ kind: 'edit', pattern: 'README.md' })).toEqual([{ kind: 'edit', pattern: '*.md' }]);
  expect(widerThan({ kind: 'mcp', server: 'gh', tool: 'a' })).toEqual([{ kind: 'mcp', server: 'gh', tool: '*' }]);
  expect(widerThan({ kind: 'prefix', argv: ['ls'] })).toEqual([]);
});
