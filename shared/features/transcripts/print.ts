import { list } from '../../contract/print';
import type { AgentOption } from './model';

export const listOptions = list<AgentOption>(
  ['OPTION', 'VALUE', 'CHOICES'],
  ({ id, value, choices }) => [id, value, choices.map((choice) => choice.value).join(', ')],
  'It offers no options.',
);
