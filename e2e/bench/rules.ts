// The corpus is other people's, so it is not kept here: docs/reference/rules.md says how it was made. Its commands are never run.
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { test } from 'vitest';
import * as z from 'zod';
import { starterSet } from '../../main/core/approvals/offers/starter';
import type { RuleMatch } from '../../shared/features/approvals/rule';
import { testSandbox } from '../support/cockpit';
import { writeFiles } from '../support/repository';
import { judgeIn, prefixes } from '../support/rules';
import { report } from './support/report';

const Corpus = z.object({ programs: z.array(z.string()), commands: z.array(z.string()) });
const file = process.env.TEST_CORPUS;

test.skipIf(!file)('rule coverage', async () => {
  const corpus = Corpus.parse(JSON.parse(readFileSync(file!, 'utf8')));
  const project = (await testSandbox()).folder();
  const home = dirname(project);
  const commands = corpus.commands.map((each) => each.replaceAll('@PROJECT@', project).replaceAll('@HOME@', home));
  const { allowed } = judgeIn(project, { environment: { HOME: home } });
  async function measure(name: string, rules: RuleMatch[]) {
    const { length } = await allowed(rules, commands);
    report(name, `${length} of ${commands.length}, ${Math.round((100 * length) / commands.length)}%`);
  }
  const starter = async () => (await starterSet(project)).offers.flatMap(({ match, ticked }) => (ticked ? match : []));
  await measure('A prefix rule for each common program', prefixes(...corpus.programs));
  await measure('The starter set of an empty folder', await starter());
  // The corpus is from Node, Elixir and Python projects, whose own files it does not hold.
  const scripts = Object.fromEntries(['test', 'lint', 'check', 'typecheck', 'build'].map((name) => [name, 'true']));
  writeFiles(project, {
    'package.json': JSON.stringify({ scripts }),
    'mix.exs': '',
    'pyproject.toml': '[tool.ruff]\n[tool.pytest.ini_options]\n',
  });
  await measure('The starter set of a Node, Elixir and Python project', await starter());
});
