// The corpus is other people's, so it is not kept here: docs/rules.md says how it was made. Its commands are never run.
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { test } from 'vitest';
import * as z from 'zod';
import { testSandbox } from '../support/cockpit';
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
  const { length } = await allowed(prefixes(...corpus.programs), commands);
  report('covered by a prefix rule for each common program', `${length} of ${commands.length}`);
});
