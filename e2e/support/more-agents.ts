import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { newerNode } from '../../scripts/conda-forge.mjs';
import { DUMMY_KEY, ROOT, type Sandbox } from './sandbox';

const MODULES = join(ROOT, 'e2e/agents/node_modules');
const NODE = newerNode();

export const canRun = (agent: string) => NODE !== null || (agent !== 'qwen' && agent !== 'pi');

function settings(home: string, folder: string, name: string, content: object) {
  mkdirSync(join(home, folder), { recursive: true });
  writeFileSync(join(home, folder, name), JSON.stringify(content));
}

const onNewerNode = (home: string, name: string) =>
  writeFileSync(join(home, 'tools', name), `#!/bin/sh\nexec '${NODE}' '${join(MODULES, '.bin', name)}' "$@"\n`, {
    mode: 0o755,
  });

const INSTALL: Record<string, (sandbox: Sandbox) => void> = {
  qwen({ home, env, model }) {
    onNewerNode(home, 'qwen');
    Object.assign(env, { OPENAI_API_KEY: DUMMY_KEY, OPENAI_BASE_URL: `${model.url}/v1`, OPENAI_MODEL: 'm' });
    settings(home, '.qwen', 'settings.json', {
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false },
    });
  },
  copilot({ home, env, model }) {
    symlinkSync(join(MODULES, '.bin/copilot'), join(home, 'tools/copilot'));
    Object.assign(env, { COPILOT_PROVIDER_BASE_URL: `${model.url}/v1`, COPILOT_MODEL: 'm', COPILOT_OFFLINE: 'true' });
  },
  pi({ home, env, model }) {
    onNewerNode(home, 'pi');
    env.PI_OFFLINE = '1';
    const mock = { baseUrl: `${model.url}/v1`, api: 'openai-completions', apiKey: DUMMY_KEY, models: [{ id: 'm' }] };
    settings(home, '.pi/agent', 'models.json', { providers: { mock } });
    settings(home, '.pi/agent', 'settings.json', { defaultProvider: 'mock', defaultModel: 'm' });
  },
};

/** Adds an agent that a sandbox has only on request, since even asking for its version takes seconds. */
export const withAgent = (agent: string) => (sandbox: Sandbox) => INSTALL[agent]?.(sandbox);
