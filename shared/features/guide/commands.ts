import { defineCommand, NoInput } from '../../contract/command';
import { Session } from '../sessions/model';

export const guideCommands = {
  practice: defineCommand({
    summary: 'Start the practice agent in a scratch folder, with a harmless request for you to answer.',
    writes: true,
    cli: [],
    input: NoInput,
    output: Session,
  }),
};
