import { Command as Program } from 'commander';
import { vi } from 'vitest';
import { addContractCommands } from '../../../main/entry/cli/contract-commands';
import { toFailure } from '../../../shared/protocol/errors';

/** The CLI's flags and printers without its process. It borrows this one's output, so only one call may run at a time. */
export function commandLine(cwd: string, data: string) {
  async function run(args: string[], { token = '' } = {}) {
    let stdout = '';
    const spies = [
      vi.spyOn(process, 'cwd').mockReturnValue(cwd),
      vi.spyOn(console, 'log').mockImplementation((text) => void (stdout += `${text}\n`)),
      vi.spyOn(process.stdout, 'write').mockImplementation((text) => ((stdout += String(text)), true)),
    ];
    vi.stubEnv('WHEELHOUSE_HOME', data).stubEnv('WHEELHOUSE_TOKEN', token);
    try {
      const program = new Program('wheelhouse').option('--json').exitOverride();
      addContractCommands(program, args);
      await program.parseAsync(args, { from: 'user' });
      return { stdout };
    } finally {
      for (const spy of spies) spy.mockRestore();
      vi.unstubAllEnvs();
    }
  }

  /** Runs it with `--json` and gives what it would print, whether a result or an error. */
  const cli = (...args: string[]) =>
    run(['--json', ...args]).then(
      ({ stdout }) => JSON.parse(stdout),
      (error) => ({ error: toFailure(error) }),
    );
  return { run, cli };
}
