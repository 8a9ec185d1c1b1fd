import type { Command as Program, Option } from 'commander';

const cell = (text: string): string => text.replace(/[\\|*<_]/g, '\\$&');
export const pathOf = (command: Program): string[] =>
  command.parent ? [...pathOf(command.parent), command.name()] : [];

function entry(command: Program): string {
  const help = command.createHelp();
  const usage = [...pathOf(command), ...command.registeredArguments.map((each) => each.name().toUpperCase())];
  const flagsOf = ({ flags }: Option): string =>
    command.options.some(({ long }) => long === flags.replace('--', '--no-')) ? flags.replace('--', '--[no-]') : flags;
  const rows = [
    ...command.registeredArguments.map((each) => [each.name().toUpperCase(), help.argumentDescription(each)]),
    ...command.options
      .filter(({ long, negate }) => long !== '--key' && !negate)
      .map((each) => [flagsOf(each), help.optionDescription(each)]),
  ];
  const list = rows.map(([name, text = '']) => `- \`${name}\`${text && `: ${cell(text)}`}`).join('\n');
  return [`### \`${usage.join(' ')}\``, cell(command.description()), list].filter(Boolean).join('\n\n');
}

/** docs/reference/commands.md, from the same declarations as the help. */
export function reference(program: Program): string {
  const shown = program
    .createHelp()
    .visibleCommands(program)
    .filter((each) => each.name() !== 'help');
  const groups = shown.filter(({ commands }) => commands.length > 0);
  return [
    '# Command reference',
    'Every command and flag, as `--help` gives them. [Command line](cli.md) has what all commands share, such as `--json`,\n`--key` and `--host`, and the fields of their results. [Error codes](errors.md) explains their failures.',
    '## On their own',
    ...shown.filter((each) => !groups.includes(each)).map(entry),
    ...groups.flatMap((group) => [`## ${group.name()}`, cell(group.description()), ...group.commands.map(entry)]),
  ]
    .filter(Boolean)
    .join('\n\n');
}
