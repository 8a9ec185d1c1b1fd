import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readIfThere, type Sandbox } from './sandbox';

/** Adds the profile `puppet`: the practice agent, which leaves its token for the test to speak with. */
export function addPuppet(sandbox: Sandbox) {
  const command = join(sandbox.home, 'tools/puppet');
  const script =
    '#!/bin/sh\nprintf %s "$WHEELHOUSE_TOKEN" >~/token-$WHEELHOUSE_SESSION_ID\nexec "$WHEELHOUSE_CLI" "$@"\n';
  writeFileSync(command, script, { mode: 0o755 });
  return sandbox.cli(
    'profile',
    'add',
    'puppet',
    '--agent=practice',
    `--command=${command}`,
    '--notes=Does as it is told',
  );
}

export const tokenOf = (sandbox: Sandbox, sessionId: string) => readIfThere(sandbox.home, `token-${sessionId}`);

/** Runs `wheelhouse` as a puppet would. */
export const speakingFor =
  (sandbox: Sandbox, sessionId: string) =>
  async (...args: string[]) =>
    JSON.parse(
      (
        await sandbox.run(['--json', ...args], {
          extraEnv: { WHEELHOUSE_TOKEN: tokenOf(sandbox, sessionId) ?? 'none' },
        })
      ).stdout,
    );
