// A mod that runs inside Claude Code. It puts a call to our rules before the dialog opens, so that no process starts
// for one that they allow. In every other case Claude Code's verdict stands, and the hook brings the request.
import { MOD_NAME } from '../../agents/claude/mod-name';
import type { On, SubagentBatch, ToolVerdict } from './engine';
import { hasOtherHook, Plugins } from './other-hooks';

/** In the other modes an `ask` is not put to a person, so it is not for our rules either. */
const ASKING_MODES: (string | undefined)[] = ['default', 'acceptEdits'];

/** The agent shows no dialog meanwhile, so a cockpit that hangs is not waited for. */
const TIMEOUT_MS = 2_000;

/** A matcher reads a missing field as this word. */
const ANY_ID = /^(?!undefined$)/;
const NOT_BUILT_IN = /^(?!built-in$)/;

/** An `ask` that somebody has set up on purpose keeps its dialog. */
const isPlainAsk = ({ decision, rule, hook, setting, plugin, ceiling }: ToolVerdict): boolean =>
  decision === 'ask' && !(rule ?? hook ?? setting ?? plugin ?? ceiling);

export function register(on: On): void {
  // A subagent can have a mode of its own, which shows only once its first calls are over.
  const subagents = new Map<string, Omit<SubagentBatch, 'agent_id'>>();
  on('classic.PostToolBatch', { agent_id: ANY_ID }, (_$, batch, next) => {
    subagents.set(batch.agent_id, { agent_type: batch.agent_type, permission_mode: batch.permission_mode });
    return next(batch);
  });

  const plugins = new Plugins(MOD_NAME);
  on('plugin.register', (_$, plugin, next) => {
    plugins.add(plugin);
    return next(plugin);
  });
  // A skill's hooks stay for the rest of the session.
  on('skill.prompt', async ($, skill, next) => {
    if (skill.frontmatterProblem !== undefined || hasOtherHook(skill.frontmatter.hooks))
      await $.state.set({ plugin: 'wheelhouse-rules', key: 'hasSkillHook' }, true);
    return next(skill);
  });
  // An agent's definition can have hooks too, and a mod is not shown them.
  on('agent.offer', { source: NOT_BUILT_IN }, async ($, offer, next) => {
    await $.state.set({ plugin: 'wheelhouse-rules', key: 'isCustomAgent', id: offer.agent }, true);
    return next(offer);
  });

  on('tool.check', async ($, call, next) => {
    const verdict = await next(call);
    const isModelCall = next.origin.plugin === 'engine' && call.tool_use_id !== undefined;
    if (!isPlainAsk(verdict) || !isModelCall || call.approver !== 'person') return verdict;
    const subagent = call.agentId === undefined ? undefined : (subagents.get(call.agentId) ?? {});
    if (subagent && !ASKING_MODES.includes(subagent.permission_mode)) return verdict;
    try {
      const [home, id, cwd, { transcriptPath, agentType }, { value: mode }, hooks, listed, skillHook, customAgent] =
        await Promise.all([
          $.env.get('WHEELHOUSE_HOME'),
          $.session.id(),
          $.session.cwd(),
          $.session.info(),
          $.state.get({ plugin: 'engine', key: 'mode' }),
          $.settings.read({ key: 'hooks' }),
          $.state.get({ plugin: 'engine', key: 'plugins' }),
          $.state.get({ plugin: 'wheelhouse-rules', key: 'hasSkillHook' }),
          subagent && $.state.get({ plugin: 'wheelhouse-rules', key: 'isCustomAgent', id: subagent.agent_type ?? '' }),
        ]);
      if (!ASKING_MODES.includes(mode)) return verdict;
      if (hasOtherHook(hooks) || !listed.value || !plugins.areClear(listed.value)) return verdict;
      if (skillHook.value || customAgent?.value || agentType !== undefined) return verdict;
      const payload = {
        session_id: id,
        cwd,
        transcript_path: transcriptPath,
        permission_mode: mode,
        tool_name: call.tool,
        tool_input: call.input,
        tool_use_id: call.tool_use_id,
        agent_id: call.agentId,
        ...subagent,
      };
      const request = { method: 'POST', body: JSON.stringify(payload), timeoutMs: TIMEOUT_MS } as const;
      const { text } = await $.http.fetch('http://localhost/', { ...request, socketPath: `${home}/mod.sock` });
      return text === 'allow' ? { decision: 'allow', reason: 'A Wheelhouse rule' } : verdict;
    } catch {
      // The cockpit is closed, or an organization's policy refuses the request.
      return verdict;
    }
  });
}
