import { randomUUID } from 'node:crypto';
import { ModelName } from '../../../shared/features/agents/model';
import { oneLine } from '../../../shared/lib/text';
import type { ParsedInputOf } from '../../../shared/protocol/commands';
import { CockpitError, toFailure } from '../../../shared/protocol/errors';
import { checkMessage } from '../../agents/check-message';
import { adapterOf, type AgentRegistry } from '../../agents/registry';
import type { Launcher } from '../../core/sessions/launcher';
import type { Candidates } from './candidates';

const TITLE_LENGTH = 60;

/** Every choice is checked before any starts. One that fails later does not take back the others, which have the prompt. */
export async function startComparison(
  { agents, launcher, candidates }: { agents: AgentRegistry; launcher: Launcher; candidates: Candidates },
  { with: wanted, ...shared }: ParsedInputOf<'compare.new'>,
): Promise<{ comparisonId: string; problems: string[] }> {
  const plans: { agent: string; model: string | undefined; name: string }[] = [];
  for (const text of wanted) {
    const [, agent = '', model] = /^([^:]*)(?::(.*))?$/s.exec(text) ?? [];
    if (model !== undefined && !ModelName.safeParse(model).success)
      throw new CockpitError('INVALID_INPUT', `"${text}" must be written as AGENT or AGENT:MODEL.`);
    const choice = await agents.choose(agent);
    checkMessage(shared.prompt, adapterOf(choice));
    await launcher.check(choice, { cwd: shared.cwd, mode: shared.mode, model });
    const name = [choice.profile?.name ?? adapterOf(choice).label, model].filter(Boolean).join(' ');
    plans.push({ agent, model, name });
  }

  const comparisonId = randomUUID();
  const failures: { label: string; error: unknown }[] = [];
  await Promise.all(
    plans.map(async ({ name, ...choice }, position) => {
      const count = plans.slice(0, position + 1).filter((each) => each.name === name).length;
      const numbered = (text: string): string => (count > 1 ? `${text} ${count}` : text);
      const label = numbered(name);
      // A row of the rail is narrow, and already shows its agent.
      const title = oneLine(`${numbered(choice.model ?? name)}: ${shared.prompt}`, TITLE_LENGTH);
      await launcher
        .startSession({ ...shared, ...choice, title, worktree: true }, ({ id, worktree }) =>
          candidates.add({ id, comparisonId, worktreeId: worktree?.id ?? '', label, position }),
        )
        .catch((error: unknown) => failures.push({ label, error }));
    }),
  );
  if (failures.length === plans.length) throw failures[0]?.error;
  return { comparisonId, problems: failures.map(({ label, error }) => `${label}: ${toFailure(error).message}`) };
}
