import { homedir } from 'node:os';
import { parse } from 'node:path';
import type { Health } from '../../../shared/features/agents/model';
import type { AgentAdapter } from '../adapter';
import { adapterOf, configHomeIn, installHintOf, type AgentChoice, type AgentRegistry } from '.';
import { describeTooOld, tooOldVersion } from './version';

export type Diagnosis = Pick<Health, 'state' | 'advice'>;

export const FINE: Diagnosis = { state: 'fine', advice: '' };

export const loggedOut = ({ loginHint = 'Start a session of it, and log in there' }: AgentAdapter): Diagnosis => ({
  state: 'logged-out',
  advice: `${loginHint}.`,
});

export const missing = (registry: AgentRegistry, choice: AgentChoice): Diagnosis =>
  registry.shellProblem
    ? { state: 'unknown', advice: 'Not found, but your login shell’s PATH could not be read.' }
    : { state: 'missing', advice: `Your shell does not find it. ${installHintOf(choice) ?? ''}`.trim() };

/** Asks the agent's own program, as it would be started in the home folder. No model is called. */
export async function diagnoseAgent(registry: AgentRegistry, choice: AgentChoice): Promise<Diagnosis> {
  const adapter = adapterOf(choice);
  const command = await registry.commandFor(choice);
  const { path, script, args, environment } = command;
  if (!path) return missing(registry, choice);
  const tooOld = await tooOldVersion(adapter, command);
  if (tooOld) return { state: 'too-old', advice: `${describeTooOld(adapter, tooOld)} ${adapter.installHint}` };
  // A function or a wrapper may add a login of its own, or take the status command for a prompt.
  const isOwnProgram = !script && parse(path).name === adapter.name;
  if (!isOwnProgram || !adapter.lacksLogin) return FINE;
  const [configHome, cwd] = [configHomeIn(adapter, environment), environment.HOME ?? homedir()];
  return adapter.lacksLogin({ path, args, environment, configHome, cwd }).then(
    (lacks) => (lacks ? loggedOut(adapter) : FINE),
    () => ({ state: 'unknown', advice: 'It did not say whether it is logged in. It may work all the same.' }),
  );
}
