import type { Host } from './model';

export const connected = ({ name, version }: Host): string =>
  `Connected to ${name}, which has Wheelhouse ${version}. Start an agent there with: wheelhouse session new --host ${name} --agent claude --cwd '~/my-project'`;
