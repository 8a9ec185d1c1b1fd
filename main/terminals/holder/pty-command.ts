import { commandLine } from '../../platform/command-line';

/** node-pty takes one string as already quoted. */
export function ptyCommand([program = '', ...rest]: string[]): { program: string; args: string[] | string } {
  const { command, args, windowsVerbatimArguments } = commandLine(program, rest);
  return { program: command, args: windowsVerbatimArguments ? args.join(' ') : args };
}
