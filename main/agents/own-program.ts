import type { Environment } from '../platform/run';
import type { LaunchPlan, LaunchRequest } from './adapter';

export const SETTINGS_VARIABLE = 'WHEELHOUSE_PROGRAM';

interface Handed {
  settings: unknown;
  nodeOptions?: string;
}

/**
 * Runs one of our small programs as a terminal's first. Its settings go in a variable, which no shell re-quotes and no
 * list of processes shows. The user's NODE_OPTIONS are for what it starts, and could keep it from starting itself.
 */
export function ownProgram(
  name: string,
  settings: object,
  { folder, environment }: Pick<LaunchRequest, 'folder' | 'environment'>,
): Required<Pick<LaunchPlan, 'argv' | 'environment'>> {
  const handed: Handed = { settings, nodeOptions: environment.NODE_OPTIONS };
  return {
    argv: [folder.launcher, name],
    environment: { [SETTINGS_VARIABLE]: JSON.stringify(handed), NODE_OPTIONS: '' },
  };
}

/** In that program: gives its settings, and leaves the environment as the user's, for what it starts. */
export function takeSettings(environment = process.env as Environment): unknown {
  const { settings, nodeOptions } = JSON.parse(environment[SETTINGS_VARIABLE] ?? '') as Handed;
  for (const name of [SETTINGS_VARIABLE, 'ELECTRON_RUN_AS_NODE', 'NODE_OPTIONS']) delete environment[name];
  if (nodeOptions !== undefined) environment.NODE_OPTIONS = nodeOptions;
  return settings;
}
