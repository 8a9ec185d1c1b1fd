import { randomUUID } from 'node:crypto';
import { basename, join } from 'node:path';
import { ASK_MODE } from '../../../shared/features/agents/model';
import { flockHolders } from '../../platform/lock-files';
import type { Unsupported } from '../../platform/unsupported';
import type { AgentAdapter } from '../adapter';
import { HOOK_MAP_VARIABLE } from '../hooks/translate';
import { ID, idInArguments, WHEELHOUSE, type Manifest } from '../manifest';
import { findBehindWrappers, lockFolder, readPluginClaim } from './identity';
import { PluginWatcher } from './watcher';

const INTERPRETER = /^(node|bun|deno|ruby|perl|python[\d.]*|sh|bash|dash|zsh)$/;

/** What a command line runs: for an interpreter, its script. */
function programIn(args: string[]): string {
  const [program = '', ...rest] = args;
  return basename(
    INTERPRETER.test(basename(program)) ? (rest.find((word) => !word.startsWith('-')) ?? program) : program,
  );
}

export function pluginAdapter(manifest: Manifest): AgentAdapter {
  const { name, description, icon, launch, resume, modes, hookMap } = manifest;
  const [program = ''] = launch;

  async function holders(nativeId: string, home: string): Promise<number[] | Unsupported> {
    const folder = lockFolder(manifest, home);
    return folder === null ? [] : flockHolders(join(folder, `${nativeId}.lock`));
  }

  return {
    name,
    label: manifest.label ?? name,
    description,
    icon,
    installHint: `Its manifest runs ${program}.`,
    modes: Object.fromEntries(Object.entries(modes).map(([mode, { label }]) => [mode, label])),
    askMode: ASK_MODE in modes ? ASK_MODE : null,
    markers: null,
    configHome: null,
    stopSignals: ['SIGTERM'],
    hookTakes: ['reason', ...manifest.answers],
    program: (_environment, folder) => (program === WHEELHOUSE ? folder.launcher : program),

    plan({ command: [located = '', ...extra], mode, resume: resumed, folder }) {
      const [first = '', ...template] = resumed !== null && resume ? resume : launch;
      const nativeId = resumed ?? (template.some((word) => word.includes(ID)) ? randomUUID() : null);
      const fill = (word: string): string =>
        word.replaceAll(WHEELHOUSE, () => folder.launcher).replaceAll(ID, () => nativeId ?? '');
      const argv = [
        first === program ? located : fill(first),
        ...template.map(fill),
        ...(modes[mode ?? '']?.args ?? []),
        ...extra,
      ];
      return { argv, nativeId, environment: hookMap && { [HOOK_MAP_VARIABLE]: JSON.stringify(hookMap) } };
    },

    watch: (session) => new PluginWatcher(manifest, session),

    conversations: {
      refuseText: () =>
        manifest.ready
          ? null
          : `The manifest of ${name} has no "ready" text, so it is not known when it takes a message.`,
      recognises: ({ args }) => [programIn(launch), ...manifest.aliases].includes(programIn(args)),
      identify: ({ agent, configHome }) => ({
        findProcess: () => findBehindWrappers(manifest, configHome, agent, false),
        readClaim: (found) => readPluginClaim(manifest, configHome, found, null),
        idInArguments: (args) => idInArguments(manifest, args),
      }),
      resuming: resume ? { find: (nativeId) => Promise.resolve(nativeId), holders } : null,
    },
  };
}
