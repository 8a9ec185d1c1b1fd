import * as z from 'zod';
import type { HookCall } from '../../../shared/features/agents/hook';
import { callHolder } from '../acp/call-holder';
import { Manifest } from '../manifest';
import { PluginWatcher } from '../plugins/watcher';
import type { TurnChannel, WatchedSession } from '../watcher';

const BY_HOOKS = Manifest.parse({ name: 'pi', launch: ['pi'], identity: { source: 'hooks' }, hooks: true });

/** Our extension reports as any plugin does. It takes messages on a socket, so nothing is typed into Pi's editor. */
export class PiWatcher extends PluginWatcher {
  constructor(session: WatchedSession) {
    super(BY_HOOKS, session, 'update Pi, and check that it loads extensions');
  }

  override readonly turns: TurnChannel = {
    isTyped: false,
    obstacle: () => callHolder(this.#socket, { type: 'state' }, z.string().nullable()),
    write: async ({ id: turnId, text }, beforeFirstByte) => {
      const nativeId = this.session.binding?.nativeId ?? '';
      beforeFirstByte();
      await callHolder(this.#socket, { type: 'prompt', nativeId, turnId, text, images: [] }, z.unknown());
    },
    interrupt: async ({ key: turnId }) =>
      void (await callHolder(this.#socket, { type: 'cancel', turnId }, z.unknown())),
  };

  override onHook(hook: HookCall): void {
    super.onHook(hook);
    const { transcript_path: log, prompt } = hook.payload;
    if (prompt) this.session.report({ title: { text: prompt, source: 'prompt' } });
    if (log) this.session.reportLog(log);
  }

  get #socket(): string {
    return this.session.launch.socket ?? '';
  }
}
