import { Session } from '../model/session';
import { defineCommand, NoInput } from './define';

export const guideCommands = {
  practice: defineCommand({
    summary: 'Start the practice agent in a scratch folder, with a harmless request for you to answer.',
    writes: true,
    cli: [],
    input: NoInput,
    output: Session,
  }),
};
