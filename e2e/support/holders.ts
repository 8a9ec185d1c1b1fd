import xterm from '@xterm/headless';
import { onTestFinished } from 'vitest';
import { resizeScreen } from '../../main/entry/terminal-holder/xterm-internals';
import { dataFolder } from '../../main/foundation/files/data-folder';
import { findHolders } from '../../main/terminals/holder/holder-host';
import { HolderLink } from '../../main/terminals/holder/holder-link';
import { registerWidthRules } from '../../shared/features/terminals/cell-widths';
import { serial } from '../../shared/lib/serial';
import type { Sandbox } from './sandbox';

export const holdersIn = (sandbox: Sandbox) => findHolders(dataFolder(sandbox.env));

export const holderOf = async (sandbox: Sandbox, session: string) =>
  (await holdersIn(sandbox)).find(({ record }) => record.name === session)!;

/** A terminal that gets every byte from a holder from now on, and never a second snapshot. */
export async function unbrokenView(sandbox: Sandbox, session: string) {
  const link = (await HolderLink.open((await holderOf(sandbox, session)).record))!;
  onTestFinished(() => link.close());
  const terminal = new xterm.Terminal({ scrollback: 10_000, allowProposedApi: true });
  registerWidthRules(terminal.unicode);
  terminal.unicode.activeVersion = 'unicode';
  const inOrder = serial();
  link.on('message', (message) =>
    inOrder(async () => {
      const size = message.type === 'screen' ? message.screen.size : message.type === 'outdated' && message.size;
      if (size) resizeScreen(terminal, size);
      const text = message.type === 'screen' ? message.screen.text : message.type === 'output' && message.text;
      if (text) await new Promise<void>((done) => terminal.write(text, done));
    }),
  );
  await link.call('follow', { withHistory: true });
  return terminal;
}
