import type { Host } from '../../../shared/features/hosts/model';
import { oneLine } from '../../../shared/lib/text';
import { list, type Presenters } from './output';

const connected = ({ name, version }: Host): string =>
  `Connected to ${name}, which has Wheelhouse ${version}. Start an agent there with: wheelhouse session new --host ${name} --agent claude --cwd '~/my-project'`;

export const HOST_PRESENTERS: Presenters = {
  'host.add': connected,
  'host.connect': connected,
  'host.remove': ({ name }) => `Removed ${name}. Everything there goes on running.`,
  'host.suggest': (names) => names.join('\n') || 'Your SSH config names no other host.',
  'host.list': list(
    ['NAME', 'STATE', 'VERSION', 'NOTE'],
    ({ name, state, version, problem }) => [
      name,
      state,
      version ?? '',
      state === 'prompting'
        ? `ssh asks something. Run: wheelhouse host connect ${name}`
        : oneLine(problem?.message ?? '', 300),
    ],
    'No hosts yet. Add one from your SSH config with: wheelhouse host add NAME',
  ),
};
