import type { Offer, Offers } from '../../../../shared/features/approvals/offer';
import type { RuleMatch } from '../../../../shared/features/approvals/rule';
import { runsAnything } from '../../../../shared/features/approvals/runs-anything';
import { READ_ONLY_PREFIXES } from '../read-only';
import { projectCommands } from './project-commands';

const READING = 'Commands that only read';

export type Found = Pick<Offers, 'offers' | 'notes' | 'leftOut'>;

const offer = (match: RuleMatch, source: string): Offer => ({
  match,
  source,
  exceptions: [],
  ticked: runsAnything(match) === null,
});

/** The rules that most people want in a folder: its own checks, and the commands that only read. */
export async function starterSet(folder: string): Promise<Found> {
  const project = (await projectCommands(folder)).map((each) => ({ ...each, source: `From ${each.file}` }));
  const runsCode = 'These run the project’s code, which an agent that may edit files can change.';
  return {
    offers: [
      ...project.flatMap(({ matches, source }) => matches.map((match) => offer(match, source))),
      ...READ_ONLY_PREFIXES.map((argv) => offer({ kind: 'prefix', argv }, READING)),
    ],
    notes: {
      ...Object.fromEntries(project.map(({ source }) => [source, runsCode])),
      [READING]: 'An option that writes or runs a program still asks, and so does a path outside the workspace.',
    },
    leftOut: project.flatMap(({ leftOut, file }) => leftOut.map((each) => ({ ...each, source: file }))),
  };
}
