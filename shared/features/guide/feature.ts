import { defineCommand } from '../../contract/command';
import { defineContract } from '../../contract/feature';
import { NoInput } from '../../contract/fields';
import { Session } from '../sessions/model';

const guideCommands = {
  practice: defineCommand({
    summary: 'Start the practice agent in a scratch folder, with a harmless request for you to answer.',
    writes: true,
    input: NoInput,
    output: Session,
    cli: { print: ({ ref }) => `Started ${ref}. Its request will show in: wheelhouse approval list` },
  }),
};

export const guideContract = defineContract({
  commands: guideCommands,
});
