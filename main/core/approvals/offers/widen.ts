import { posix } from 'node:path';
import type { RuleMatch } from '../../../../shared/features/approvals/rule';
import { programName } from '../../../../shared/features/approvals/runs-anything';

/** After one of these, the next operand still says what is run, and not what it is run on. */
const LEADS_ON = new Set(
  `git, git stash, git remote, git worktree, npm, npm run, npm exec, npx, pnpm, pnpm run, pnpm exec, pnpm dlx, yarn,
  yarn run, bun, bun run, bunx, deno, deno run, deno task, node, tsx, python, python3, ruby, perl, php, bash, sh, zsh, uv,
  uv run, uv pip, uvx, pip, pip3, poetry, poetry run, bundle, bundle exec, cargo, go, go mod, make, just, mix, dotnet, swift,
  gradle, gradlew, mvn, mvnw, composer, docker, docker compose, docker-compose, podman, kubectl, helm, terraform, gh, gh pr,
  gh issue, gh run, gh repo, gh release, aws, gcloud, az, brew, apt, apt-get, systemctl, ruff, sudo, env, xargs, timeout,
  time`.split(/,\s*/),
);
const TAKES_VALUE = /^(-C|-c|-w|-F|-R|--prefix|--filter|--workspace|--dir|--cwd|--repo|--with)$/;
const MAX_STEPS = 6;

/** How many words name what a command does: `npm run build` of `npm run build -- -x`. */
function lengthOfName(argv: string[]): number {
  let name = programName(argv[0] ?? '');
  let length = 1;
  for (let at = 1; at < argv.length && LEADS_ON.has(name); at++) {
    const word = argv[at] ?? '';
    if (/^[-\d]|=/.test(word) || TAKES_VALUE.test(argv[at - 1] ?? '')) continue;
    // A launcher's operand is a program, which may have subcommands of its own.
    name = LEADS_ON.has(`${name} ${word}`) ? `${name} ${word}` : word;
    length = at + 1;
  }
  return LEADS_ON.has(name) ? argv.length : length;
}

/** The matches that are a step wider than a draft, the widest first. A short prefix may not cover a risky option. */
export function widerThan(match: RuleMatch): RuleMatch[] {
  if ('argv' in match) {
    const least = lengthOfName(match.argv);
    const most = Math.min(match.argv.length - Number(match.kind === 'prefix'), least + MAX_STEPS);
    return Array.from({ length: most - least + 1 }, (_, step) => ({
      kind: 'prefix',
      argv: match.argv.slice(0, least + step),
    }));
  }
  if (match.kind === 'mcp') return match.tool === '*' ? [] : [{ ...match, tool: '*' }];
  if (match.kind !== 'edit') return [];
  const folder = match.pattern.startsWith('{') ? '.' : posix.dirname(match.pattern);
  if (folder !== '.') return [{ kind: 'edit', pattern: `${folder}/**` }];
  const ending = /[^/]\.(\w+)$/.exec(match.pattern)?.[1];
  return ending ? [{ kind: 'edit', pattern: `*.${ending}` }] : [];
}
