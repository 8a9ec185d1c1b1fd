import { programName } from '../../../../shared/features/approvals/runs-anything';
import { HARMS, risky, valuesOf, type Call, type Grammar, type Risk, type Word } from './grammar';

/** The names of scripts and targets that test, lint, type-check or build. */
export const CHECKS =
  /^(tests?|lint|type-?check|check-?types|types|tsc|check|vet|build|compile)([:_-][\w:-]+)?$|^(format|fmt)[:_-]check$/;

/** A later word of theirs names the runner, as in `uv run pytest`. */
const LAUNCHER = /^(uvx?|poetry|pipenv|pdm|bundle|python[\d.]*)$/;
/** A setting, or code from elsewhere. */
const MORE_THAN_A_NAME = /=|^(https?|npm|jsr|data|file):/;
/** Any other reporter is a module to load. */
const OWN_REPORTER = /^(verbose|default|basic|dot|json|list|line|spec|tap|min)$/;

const valuesIn = ({ operands, options }: Call): Word[] => [...operands, ...options.flatMap(({ value }) => value ?? [])];

/**
 * No option here takes the next word, so a runner can never see an option in what was passed over as a value. A `--`
 * ends nothing, since what follows goes to a compiler or a test program, which has such options too. `@file` names a
 * file of further options.
 */
const task = (safe: string, runs = ''): Grammar => ({
  safe,
  harmful: { [HARMS.runs]: runs },
  wordOptions: true,
  check: (call) => risky(valuesIn(call).filter(({ text }) => text.startsWith('@') || MORE_THAN_A_NAME.test(text))),
});

function checkScript(call: Call): Risk[] {
  return risky([
    ...valuesIn(call).filter(({ text }) => MORE_THAN_A_NAME.test(text)),
    ...valuesOf(call, '--reporter').filter(({ text }) => !OWN_REPORTER.test(text)),
  ]);
}

/** A package manager's own options, and those of the usual programs behind a script. */
const SCRIPT: Grammar = {
  ...task(
    `-s --silent -q --quiet -v --verbose --loglevel --color --no-color --if-present -w --workspace --workspaces --filter
    --run --ci --watch --no-watch --watchAll --coverage --no-coverage --bail -x -t --testNamePattern --test-name-pattern
    --testPathPattern --testPathPatterns -g --grep -u -i --runInBand --maxWorkers --workers --shard --retries --timeout
    --testTimeout --changed --onlyChanged --passWithNoTests --detectOpenHandles --forceExit --no-cache --reporter= --fix
    --max-warnings --noEmit --pretty --mode --sourcemap`,
    '--script-shell --node-options --require --import --loader',
  ),
  check: checkScript,
};

const CARGO = task(
  `-q --quiet -v -vv --verbose --color --message-format -p --package --workspace --all --exclude --lib --bin --bins --test
  --tests --example --examples --benches --doc --all-targets -F --features --all-features --no-default-features -r --release
  --profile -j --jobs --locked --frozen --offline --no-run --no-fail-fast --keep-going --no-deps --check --nocapture
  --no-capture --show-output --exact --skip --ignored --include-ignored --list --test-threads -D -W -A`,
  '--config',
);
const GO = task(
  `-v -x -n -a -p -race -short -run -skip -list -count -timeout -failfast -parallel -shuffle -cpu -json -cover -covermode
  -coverpkg -bench -benchmem -benchtime -tags -trimpath`,
  '-exec -toolexec -vettool',
);
const PYTEST: Grammar = {
  ...task(`-q --quiet -v --verbose -x --exitfirst -s -l --showlocals -k? -m? -r? -n? --tb --maxfail --lf --last-failed --ff
    --failed-first --sw --co --collect-only --durations --no-header --no-summary --disable-warnings --strict-markers --color
    --capture --ignore --deselect --timeout --cov --no-cov --cov-branch --cov-fail-under --log-level --log-cli-level`),
  wordOptions: false,
};

/** By runner: the word that names a task, if it takes one, and what is known of the task's arguments. */
const RUNNERS: Record<string, [name: RegExp | null, grammar: Grammar]> = {
  ...Object.fromEntries(['npm', 'pnpm', 'yarn', 'bun', 'composer'].map((name) => [name, [CHECKS, SCRIPT]])),
  cargo: [/^(test|check|clippy|build|fmt)$/, CARGO],
  go: [/^(test|vet|build)$/, GO],
  mix: [
    /^(test|compile|format)$/,
    task(`--only --exclude --include --seed --trace --failed --stale --cover --max-failures --max-cases --slowest --timeout
      --color --no-color --no-start --no-compile --no-deps-check --force --verbose --warnings-as-errors --all-warnings
      --check-formatted`),
  ],
  deno: [
    /^(test|lint|check)$/,
    task('-q --quiet --filter --fail-fast --parallel --shuffle --doc --no-check --no-run --json --compact --all'),
  ],
  swift: [
    /^(test|build)$/,
    task(`-v --verbose -q --quiet -c --configuration -j --jobs --filter --skip --parallel --skip-build --build-tests
      --target --product --enable-code-coverage`),
  ],
  dotnet: [
    /^(test|build)$/,
    task(`-c --configuration -f --framework -v --verbosity --filter -t --list-tests --no-build --no-restore --nologo
      --no-incremental`),
  ],
  pytest: [null, PYTEST],
  ruff: [
    /^(check|format)$/,
    task(`-q --quiet -v --verbose --check --diff --select --extend-select --ignore --exclude --statistics --output-format
      --line-length --target-version --preview --no-cache --no-fix`),
  ],
  mypy: [
    null,
    task(
      `-p --package -m --module -v --strict --pretty --ignore-missing-imports --check-untyped-defs --show-error-codes
      --no-error-summary --no-incremental --follow-imports --python-version --exclude`,
      '--python-executable',
    ),
  ],
  pyright: [null, task('--outputjson --stats --verbose --warnings --level --pythonversion', '--pythonpath')],
  flake8: [
    null,
    task(`-q -v --count --statistics --show-source --select --ignore --extend-ignore --exclude --max-line-length
      --max-complexity`),
  ],
  rspec: [
    null,
    task(
      `-e --example -t --tag -b --backtrace -fd -fp --fail-fast --only-failures --next-failure --seed --order --profile
      --dry-run --color --no-color`,
      '-r --require',
    ),
  ],
  rubocop: [
    null,
    task('--only --except -l --lint -P --parallel -D --force-exclusion --fail-level --no-color', '-r --require'),
  ],
};

/** The part of a runner's command that tests, checks or builds. */
export interface Task {
  name: Word;
  args: Word[];
  grammar: Grammar;
}

/** npm takes options for itself up to a `--`, whichever script it runs. */
function otherNpmScript(rest: Word[]): Task | null {
  const [command, name] = rest.filter(({ text }) => !text.startsWith('-'));
  if (!name || !/^run(-script)?$/.test(command?.text ?? '')) return null;
  const end = rest.find(({ text }) => text === '--')?.at ?? Infinity;
  return { name, args: rest.filter(({ at }) => name.at < at && at < end), grammar: SCRIPT };
}

export function taskIn(words: Word[]): Task | null {
  const names = words.map(({ text }) => programName(text));
  const start = LAUNCHER.test(names[0] ?? '') ? names.findIndex((name) => Object.hasOwn(RUNNERS, name)) : 0;
  const runner = names[start] ?? '';
  const [pattern, grammar] = (Object.hasOwn(RUNNERS, runner) && RUNNERS[runner]) || [];
  if (!grammar) return null;
  const rest = words.slice(start + 1);
  const name = pattern ? rest.find(({ text }) => pattern.test(text)) : words[start];
  const other = runner === 'npm' ? otherNpmScript(rest) : null;
  if (other && other.name.at < (name?.at ?? Infinity)) return other;
  return name ? { name, args: rest.filter(({ at }) => at > name.at), grammar } : null;
}
