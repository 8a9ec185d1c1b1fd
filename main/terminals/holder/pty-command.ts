import crossSpawn from 'cross-spawn';

interface Parsed {
  command: string;
  args: string[];
  options: { windowsVerbatimArguments?: boolean };
}

// The library exports its parser, but its types leave that out.
const { _parse: parse } = crossSpawn as unknown as { _parse: (command: string, args: string[]) => Parsed };

/**
 * On Windows node-pty starts only executables, while npm installs agents as batch files, and our launcher is one.
 * Those go through cmd.exe, quoted by its rules. node-pty takes one string as already quoted.
 */
export function ptyCommand([program = '', ...rest]: string[]): { program: string; args: string[] | string } {
  const { command, args, options } = parse(program, rest);
  return { program: command, args: options.windowsVerbatimArguments ? args.join(' ') : args };
}
