import { EventEmitter } from 'node:events';
import type { HookPayload } from '../../../shared/model/hook';
import { pathToRoot } from '../../identity/processes';
import type { AgentWatcher, Observation, Verdict, WatchedSession } from '../adapter';
import { hookCaller } from './hook-origin';

const REMEMBERED_VERDICTS = 100;

/** How long a permission dialog may be open without a card before it shows as one for the terminal. */
export const CARD_ALLOWANCE_MS = 1_500;
export const PERMISSION_DIALOG = 'It asks for permission';

/** What any agent's hook says about its title and its finished work. */
export function observeHook({ hook_event_name: event, prompt }: HookPayload): Observation {
  if (event === 'UserPromptSubmit' && prompt?.trim()) return { title: { text: prompt, source: 'prompt' } };
  return event === 'Stop' ? { finishedWork: true } : {};
}

const STATE_AFTER: Record<string, Observation> = {
  SessionStart: { activity: 'idle' },
  UserPromptSubmit: { activity: 'working' },
  PermissionResult: { activity: 'working' },
  Stop: { activity: 'idle' },
};

/** Watches an agent that tells us everything through the public hook protocol. */
export function watchThroughHooks(session: WatchedSession): AgentWatcher {
  const verdicts = new Map<string | null, Verdict>();
  const news = new EventEmitter<{ verdict: [] }>();
  let dialogTimer: NodeJS.Timeout | undefined;

  return {
    async refresh(hook) {
      // Only the process that we gave the conversation id can claim the session.
      if (session.binding || !hook || hook.payload.session_id !== session.launch.nativeId) return;
      const caller = await hookCaller(hook);
      if (!caller || !(await pathToRoot(caller.pid, session.terminal.incarnation.root))) return;
      const agent = { pid: caller.pid, start: caller.start };
      session.report({ binding: { process: agent, nativeId: hook.payload.session_id, source: 'hook' } });
    },

    onHook({ payload }) {
      const { hook_event_name: event, tool_use_id: callId, behavior } = payload;
      const state = Object.hasOwn(STATE_AFTER, event) ? STATE_AFTER[event] : {};
      session.report({ ...observeHook(payload), ...state, mode: payload.permission_mode });
      if (state?.activity || event === 'PermissionRequest') clearTimeout(dialogTimer);
      if (event === 'PermissionRequest') {
        dialogTimer = setTimeout(
          () => session.report({ activity: 'waiting', dialog: PERMISSION_DIALOG }),
          CARD_ALLOWANCE_MS,
        );
      }
      if (event !== 'PermissionResult' || !callId || !behavior) return;
      verdicts.set(callId, { decision: behavior, via: payload.answered_by === 'terminal' ? 'terminal' : 'channel' });
      for (const old of [...verdicts.keys()].slice(0, -REMEMBERED_VERDICTS)) verdicts.delete(old);
      news.emit('verdict');
    },

    watchRequest(request, onChange) {
      news.on('verdict', onChange);
      return {
        verdict: () => Promise.resolve(verdicts.get(request.callId) ?? null),
        dispose: () => news.off('verdict', onChange),
      };
    },

    dispose: () => clearTimeout(dialogTimer),
  };
}
