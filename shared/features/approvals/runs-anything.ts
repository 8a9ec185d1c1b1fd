import { oneLine } from '../../lib/text';
import type { RuleMatch } from './rule';

const INTERPRETER =
  /^(node(js)?|tsx|ts-node|zx|python[\d.]*|pypy[\d.]*|py|ipython|ruby|irb|perl|php|lua(jit)?|rscript|julia|java|elixir|osascript|(ba|z|da|k|c|tc|fi)?sh|pwsh|powershell|cmd|source|\.)$/;
/** The options after which the code stands in the command itself. */
const INLINE_CODE = /^(-[a-z]*[ce]|-p|--eval|--print|-command|\/c)$/i;
const ONLY_INFORMS = /^(--version|--help|-V)$/;

const wordsIn = (list: string): string[][] => list.split(/,\s*/).map((each) => each.split(' '));

/** These run the command that follows them. */
const LAUNCHERS = wordsIn(`env, xargs, sudo, doas, nohup, time, timeout, gtimeout, nice, stdbuf, exec, command, watch,
  parallel, npx, pnpx, bunx, uvx, npm exec, npm x, pnpm exec, pnpm dlx, yarn exec, yarn dlx, bun x, uv run, uv tool run,
  pipx run, poetry run, pipenv run, pdm run, hatch run, conda run, bundle exec, mise exec, direnv exec`);
/** With further arguments, these run code of the caller's choice wherever those stand. */
const OPEN_ENDED = wordsIn(`eval, ssh, docker run, docker exec, docker compose run, docker compose exec,
  docker-compose run, docker-compose exec, podman run, podman exec, kubectl run, kubectl exec, deno eval, nix run,
  nix-shell, npm install, npm i, pnpm add, yarn add, bun add, pip install, pip3 install, uv add, uv pip install,
  cargo install, go install, gem install`);
/** These run the project's own source. */
const SOURCE_RUNNERS = wordsIn('go run, cargo run, deno run, dotnet run, swift run, mix run');
/** A prefix that ends here leaves it to the agent which script or subcommand runs. */
const CHOOSERS = wordsIn(`npm, npm run, pnpm, pnpm run, yarn, yarn run, bun, bun run, deno, deno task, uv, uv tool, pip,
  pip3, pipx, poetry, pipenv, pdm, hatch, conda, bundle, cargo, go, dotnet, mix, make, just, task, rake, gradle, mvn`);

const ANYTHING = 'This lets the agent run anything';
const picksCode = (name: string): string => `${ANYTHING}: ${name} runs whatever it is given.`;
const rewritable = (what: string): string => `${ANYTHING} if it can rewrite ${oneLine(what, 60)}.`;

const isOption = (word: string): boolean => word.startsWith('-');
/** On macOS and Windows `GIT` is git, and on Windows so are `git.exe` and a shim, `git.cmd`. */
export const programName = (program: string): string =>
  program.replace(/^.*[/\\]|\.(exe|cmd|bat|ps1)$/gi, '').toLowerCase();

function interpreterWarning(name: string, args: string[], isOpen: boolean): string | null {
  const at = args.findIndex((word) => !isOption(word));
  if (at < 0) return args.some((word) => ONLY_INFORMS.test(word)) ? null : picksCode(name);
  const option = args[at - 1] ?? '';
  if (option === '-m') return commandWarning(args.slice(at), isOpen);
  // After an option, the word may be its value, and the code is yet to come.
  if (option && isOpen) return picksCode(name);
  if (!INLINE_CODE.test(option)) return rewritable(args[at] ?? '');
  return name.endsWith('sh') ? commandWarning((args[at] ?? '').split(/\s+/), false) : null;
}

function launcherWarning(name: string, args: string[], isOpen: boolean): string | null {
  const isOperand = (word: string): boolean => !isOption(word) && !/^\d|=/.test(word);
  const sure = args.findIndex((word, at) => isOperand(word) && !/^-(?!-$|y$|-yes$)[^=]*$/.test(args[at - 1] ?? ''));
  if (sure < 0 && isOpen) return picksCode(name);
  // A word after an option is either its value or the program, so both readings are tried.
  const starts = args.flatMap((word, at) => (isOperand(word) && (sure < 0 || at <= sure) ? at : []));
  const takesInput = name === 'xargs' || name === 'parallel';
  for (const at of new Set([starts[0], starts.at(-1)])) {
    const warning = at === undefined ? null : commandWarning(args.slice(at), isOpen || takesInput);
    if (warning) return warning;
  }
  return null;
}

const MAX_WORDS = 24;

function commandWarning([program = '', ...args]: string[], isOpen: boolean): string | null {
  const name = programName(program);
  const words = [name, ...args];
  const starting = (table: string[][]): string[] | undefined =>
    table.find((each) => each.every((word, at) => word === words[at]));

  if (INTERPRETER.test(name)) return interpreterWarning(name, args, isOpen);
  const launcher = starting(LAUNCHERS);
  if (launcher) return launcherWarning(launcher.join(' '), words.slice(launcher.length), isOpen);
  const openEnded = starting(OPEN_ENDED);
  if (openEnded && isOpen) return picksCode(openEnded.join(' '));
  if (starting(SOURCE_RUNNERS)) return rewritable('the code that this runs');
  const named = words.filter((word) => !isOption(word)).join(' ');
  if (isOpen && !args.some((word) => ONLY_INFORMS.test(word)) && CHOOSERS.some((each) => each.join(' ') === named))
    return picksCode(named);
  const script =
    /^(bun|deno)$/.test(name) || openEnded ? args.find((word) => /\.([cm]?[jt]sx?|py|sh)$/.test(word)) : '';
  if (script) return rewritable(script);
  return /^[^/~].*[/\\]|\.(sh|py|[cm]?js)$/.test(program) ? rewritable(program) : null;
}

/** Says so if a rule that allows this would let an agent run code of its own choice. Silence proves nothing. */
export function runsAnything(match: RuleMatch): string | null {
  return 'argv' in match ? commandWarning(match.argv.slice(0, MAX_WORDS), match.kind === 'prefix') : null;
}
