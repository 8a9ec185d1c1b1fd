import { symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { testSandbox } from '../../../../e2e/support/cockpit';
import { writeFiles } from '../../../../e2e/support/repository';
import { judgeIn, lines, prefixes, run } from '../../../../e2e/support/rules';
import { shellQuote } from '../../../platform/run';
import { isReadOnlyRequest, READ_ONLY_PREFIXES } from '../read-only';

const READING = READ_ONLY_PREFIXES.map((argv) => ({ kind: 'prefix' as const, argv }));
const RULES = [
  ...READING,
  ...prefixes('npm', 'git', 'rm', 'mv', 'cp', 'ln', 'touch', 'xargs', 'printf', '[', 'sh', 'node'),
];
const message = (body: string, rest = '') => `git commit -m "$(cat <<'EOF'\n${body}\nEOF\n)"${rest}`;

async function project() {
  const sandbox = await testSandbox();
  const root = sandbox.folder();
  const names = [
    'a.ts',
    'b.ts',
    'src/c.ts',
    'src/deep/d.ts',
    'odd/-rf',
    'odd/x',
    'links/e',
    'notes/AGENTS.md',
    '.git/config',
    'bare/HEAD',
    'bare/refs/a',
  ];
  writeFiles(root, Object.fromEntries([...names, '../outside/secret'].map((name) => [name, ''])));
  symlinkSync('../../outside', join(root, 'links/out'));
  symlinkSync('src/deep', join(root, 'in'));
  return { root, ...judgeIn(root, { environment: { HOME: dirname(root) } }) };
}

test('a compound command passes when every part would', async () => {
  const { root, allowed } = await project();
  const commands = lines(String.raw`
    npm test 2>&1 | tail -20
    npm test >/dev/null 2>&1 && echo ok || echo "exit: $?"
    npm test &>/dev/null; git status
    cd src && cat ../a.ts
    cd ${root}/src; npm test
    cd ~/project/src && ls
    (cd src && ls) 2>&1; cat a.ts
    CI=1 NODE_ENV=test npm test
    wc -l < a.ts
    rm *.ts src/*/d.?s
    npm run build && ls src/*.js
    grep -rn --include=*.ts todo .
    cat app/[id]/page.tsx
    [ -f a.ts ] && printf '%s\n' there
    git checkout main && git pull && npm test | tail -n 5
    mv src lib && ls lib/deep
    diff /dev/null a.ts`);
  commands.push('npm test &&\n  git add . \\\n  a.ts\nls', "git commit -F - <<'EOF'\n$(id)\nEOF");
  commands.push(message("Don't run `$(it)` (#12), see /api/users and .git", ' && git push'));
  expect(await allowed(RULES, commands)).toEqual(commands);
  const wrapped = commands.map((command) => `/bin/zsh -lc ${shellQuote(command)}`);
  expect(await allowed(RULES, wrapped)).toEqual(wrapped);
});

test.each([
  ['npm test && curl x', 'No rule matches “curl x”'],
  ['npm test | git reset --hard', 'Discards uncommitted work'],
  ['npm test > log', 'No rule matches the edit to log'],
  ['npm test &', 'leaves a program running'],
  ['npm test # and more', 'has a comment'],
  ['echo $(id)', 'has a substitution'],
  ['for a in b; do ls; done', 'shell syntax'],
  ['cd .. && ls', 'leads outside'],
  ['cd links/out && ls', 'leads outside'],
  ['cd .git && cat config', 'belongs to git'],
  ['cd src; rm ../a.ts', 'leads outside'],
  ['cd src && ls || rm ../a.ts', 'leads outside'],
  ['(cd src) && rm ../a.ts', 'leads outside'],
  ['cd in && cd .. && rm ../a.ts', 'leads outside'],
  ['ls | cd src', 'cd that shells read differently'],
  ['cd - && ls', 'does not name one folder'],
  ['cd src lib && ls', 'does not name one folder'],
  ['cd src && ls &>/dev/null && rm ../a.ts', 'both cd and &>'],
  ['ls &>/dev/null rm a.ts', 'redirect that rules do not cover'],
  ['cd bare/refs && git status', 'bare repository'],
  ['git -C bare log', 'bare repository'],
  ['echo /etc/passwd | wc --files0-from=-', 'not known to be safe'],
  ["grep --filter='*:rm' x a.ts", 'Can run another program'],
  ['cat <1-5> a.ts', 'redirect that rules do not cover'],
  ['cat < ../outside/secret', 'leads outside'],
  ['ls > /dev/tcp/127.0.0.1/1', 'leads outside'],
  ['ls > *.ts', 'glob in a redirect'],
  ['cat /proc/self/cwd/a.ts', 'leads outside'],
  ['PATH=. npm test', 'sets PATH=.'],
  ['NODE_OPTIONS=--require=./a.ts npm test', 'not known to be harmless'],
  ['NODE_ENV=production npm run migrate', 'not known to be harmless'],
  ['CI=1; npm test', 'assigns a variable'],
  ['printf -v PATH . ; npm test', 'can change what its other parts do'],
  ['printf %n PATH; npm test', 'can change what its other parts do'],
  ['pushd src && ls', 'can change what its other parts do'],
  ['rm links/*/secret', 'leads outside'],
  ['rm notes/*', 'belongs to git, or to an agent’s or your shell’s settings'],
  ['rm .g*/config', 'belongs to git'],
  ['rm .*/a.ts', 'shells expand differently'],
  ['cd odd && rm *', 'may take for an option'],
  ['ls **/*.ts', 'shells expand differently'],
  ['ls {a,../b}', 'shells expand differently'],
  ['sed *.ts', 'where a pattern or a script belongs'],
  ['touch ./-r && rm *', 'matches another part may change'],
  ['rm * | touch ./-r', 'matches another part may change'],
  ['cd src/deep && ln -s ../.. ../../up && cat ../../up/outside/secret', 'may put a link'],
  ['mv links moved && cat moved/out/secret', 'may put a link'],
  ['git switch other && cat a.ts', 'may put a link'],
  ['echo /etc/passwd | xargs cat', 'does what its input says'],
  ['cat a.ts | sh', 'does what its input says'],
  ['node < a.ts', 'does what its input says'],
  ['echo patch | git apply', 'does what its input says'],
  ["node a.ts <<'E'\nx\nE", 'here-document to a program'],
  ['cat <<E\n$(id)\nE', 'here-document that the shell may expand'],
  [message('x').replace("'EOF'", 'EOF'), 'has a substitution'],
  [message('x\nEOF\nid\ncat <<EOF'), 'end in different places'],
  [message('EOF (x)'), 'end in different places'],
  [message('x)"; id; "('), 'end in different places'],
  [message("don't", ` && echo ')"; id; "'`), 'end in different places'],
])('%j asks, and says why', async (command, reason) => {
  const { judged } = await project();
  expect(await judged(RULES, command)).toMatchObject({ decision: 'ask', reason: expect.stringContaining(reason) });
});

test('a pattern or a message is no path, but a file beside it is', async () => {
  const { allowed } = await project();
  const texts = lines(String.raw`
    sed /DEBUG/d a.ts
    sed -n -e '/^a/p' a.ts
    grep -rn -A3 /api/users src
    grep -e .git -e /x a.ts
    rg '\$\(' -g '!.git' src
    awk '/a/ { print $1 }' a.ts
    find . -not -path './.git/*' -name AGENTS.md
    git log --grep=/api -S ../x
    git commit -am '/api: fix ../x'
    echo /etc | tr / - | cut -d/ -f2`);
  expect(await allowed(RULES, texts)).toEqual(texts);
  const files = lines(String.raw`
    sed p /etc/passwd
    sed -e p /etc/p
    grep -e x /etc/passwd
    grep /etc/passwd -e x
    grep --reg=x /etc/passwd
    grep -f /etc/passwd a.ts
    grep -rf /etc/passwd a.ts
    rg --files /etc
    rg --ignore-file /etc/passwd x
    jq -f /etc/passwd
    jq 'import "/etc/x" as $x; $x'
    awk 'BEGIN { ARGV[1] = "/etc/passwd" } 1' a.ts
    git grep -- /etc/passwd
    git commit -F /etc/passwd
    find . -newer /etc/passwd`);
  expect(await allowed(RULES, files)).toEqual([]);
});

test('a redirect needs a rule for that edit, in every folder, and an exception for any part holds', async () => {
  const { rule, judged, allowed } = await project();
  const rules = [...RULES, { kind: 'edit' as const, pattern: 'src/**' }];
  const commands = [
    'ls >> src/log',
    'cd src && ls 2> log',
    "cat > src/a <<'E'\n$x\nE",
    'cd src; ls > log',
    'ls > src/AGENTS.md',
  ];
  expect(await allowed(rules, commands)).toEqual(commands.slice(0, 3));
  expect(await judged(rules, 'npm test | tail > src/log')).toMatchObject({
    reason: 'Rules allow it: npm …; tail …; Edits to src/**',
    ruleIds: { length: 3 },
  });
  const exceptions = [...prefixes('git push', 'rm b.ts'), { kind: 'edit' as const, pattern: '**/log' }];
  const guarded = [...rules, ...exceptions.map((match) => rule(match, { decision: 'ask' }))];
  expect(await allowed(guarded, ['ls && CI=1 git push | cat', 'rm *.ts', 'ls > src/log', 'ls > src/a'])).toEqual([
    'ls > src/a',
  ]);
});

test('a part is judged by the rules of the folder that it runs in, wherever CDPATH may lead', async () => {
  const { root, rule, allowed } = await project();
  const inSource = rule(prefixes('npm')[0], { roots: [join(root, 'src')] });
  expect(await allowed([inSource], ['cd src && npm test', 'cd src; npm test', 'npm test'])).toEqual([
    'cd src && npm test',
  ]);
  const elsewhere = rule(prefixes('npm')[0], { roots: [join(root, '../outside')] });
  expect(await allowed([elsewhere], ['cd ../outside && npm test'])).toEqual([]);
  const commands = ['cd outside && ls', 'cd src && ls', 'cd ./outside && ls'];
  expect(await allowed(RULES, commands, { environment: { CDPATH: dirname(root) } })).toEqual(commands.slice(1));
  expect(await allowed([], ['cd src'])).toEqual([]);
});

test('the drafts are the parts that are not covered, and with them it passes', async () => {
  const { root, judged, allows } = await project();
  const own = prefixes('npm test');
  const cases = {
    'cd src && npm test 2>&1 | tail -5 && npm run lint > lint.log': [
      { kind: 'exact', argv: ['tail', '-5'] },
      { kind: 'exact', argv: ['npm', 'run', 'lint'] },
      { kind: 'edit', pattern: 'src/lint.log' },
    ],
    'wc -l *.ts': prefixes('wc -l'),
    'rm *.ts': [{ kind: 'exact', argv: ['rm', 'a.ts', 'b.ts'] }],
    [message('One\n\nTwo')]: prefixes('git commit -m'),
    "node -e '\nfirst()'": [{ kind: 'exact', argv: ['node', '-e', '\nfirst()'] }],
    'cat links/out/secret': [
      { kind: 'exact', argv: ['cat', 'links/out/secret'] },
      { kind: 'read', folder: join(root, '../outside') },
    ],
  };
  for (const [command, expected] of Object.entries(cases)) {
    const { drafts } = await judged(own, command);
    expect(drafts, command).toEqual(expected);
    expect(await allows([...own, ...drafts], command), command).toBe(true);
  }
  for (const command of ['ls && rm ../outside/secret', 'ls; cat .git/config', 'ls $HOME', 'ls /'])
    expect((await judged(own, command)).drafts, command).toEqual([]);
});

test('for PowerShell, only what means the same there passes', async () => {
  const { allowed, allows } = await project();
  const wrap = (script: string) =>
    `'C:\\Program Files\\PowerShell\\7\\pwsh.exe' -NoProfile -Command ${shellQuote(script)}`;
  const same = ['npm test 2>&1', 'cd src && git status; cat c.ts', "git commit -m 'Fix: it'"].map(wrap);
  expect(await allowed(RULES, same)).toEqual(same);
  const different = lines(String.raw`
    rm a.ts
    ls -la
    cat env:SECRET
    npm test 2>/dev/null
    CI=1 npm test
    git add *.ts
    git add a\ b
    git add a,b
    npm test '&calc'
    git commit -m 'it’s'
    git log @args`);
  expect(await allowed(RULES, different)).toEqual(different);
  expect(await allowed(RULES, different.map(wrap))).toEqual([]);
  expect(await allows(RULES, { ...run('rm a.ts'), shell: 'powershell' } as never)).toBe(false);
});

test('a request only reads if every part does', async () => {
  const { root } = await project();
  const commands = [
    'cd src && git log | head',
    'ls > log',
    'sed -i p a.ts',
    'ls && npm test',
    'ls $(id)',
    'git branch x',
  ];
  const answers = await Promise.all(commands.map((command) => isReadOnlyRequest(run(command), root)));
  expect(commands.filter((_command, index) => answers[index])).toEqual(commands.slice(0, 1));
});

test('a path is followed from where the program takes it', async () => {
  const { root, allowed } = await project();
  symlinkSync('../../outside/secret', join(root, 'links/a.ts'));
  const passing = ['git -C src diff --no-index c.ts deep/d.ts', 'cp b.ts links', 'tar -C src -cf a.tar c.ts'];
  const asking = lines(`
    git -C links diff --no-index out/secret e
    git -C . -C links commit -F a.ts
    tar -C links -cf a.tar out/secret
    cp a.ts links
    cp -t links a.ts`);
  expect(await allowed([...RULES, ...prefixes('tar')], [...passing, ...asking])).toEqual(passing);
});

test('a program that only reads asks where it may take its words otherwise than they seem', async () => {
  const { allowed } = await project();
  const passing = ['tree -L2 -I dist', 'sed -n -e p a.ts', 'cut -d / -f1 a.ts', 'grep -r x . --exclude-dir .git'];
  const asking = [
    ...['tree -Po x a.ts', 'tree -Lo 1 a.ts', "sed 'w ../x' -e p a.ts", 'cut -c1- a.ts -d /etc/passwd'],
    ...['awk 1 -F /etc/passwd', `jq -n 'import #\n"../x" as $x; $x'`],
  ];
  expect(await allowed(READING, [...passing, ...asking])).toEqual(passing);
});

test('git asks after a part that may put a bare repository in its way', async () => {
  const { allowed } = await project();
  const passing = ['mv src lib && git add -A', 'git show HEAD > a.ts && git diff HEAD'];
  const asking = ['mv bare new && cd new && git status', 'echo x > src/HEAD && git -C src status'];
  expect(await allowed([...RULES, { kind: 'edit', pattern: '**' }], [...passing, ...asking])).toEqual(passing);
});

test('another spelling of a name, as Windows and macOS accept it, gets past no guard', async () => {
  const { rule, allowed } = await project();
  const rules = [
    ...prefixes('echo', 'git', 'Git.exe'),
    { kind: 'edit' as const, pattern: '**' },
    rule({ kind: 'edit', pattern: 'keys/**' }, { decision: 'ask' }),
  ];
  const files = [
    '.git./config',
    "'.git /config'",
    'GIT~1/config',
    'CLAUDE~1/settings.json',
    "'AGENTS.md::x'",
    'MCP~1.JSO',
    'KEYS/a',
  ];
  const commands = ['git show HEAD~1 > .gitignore', 'Git.exe reset --hard', ...files.map((file) => `echo > ${file}`)];
  expect(await allowed(rules, commands)).toEqual(commands.slice(0, 1));
});

test('a common program that a project folder on the PATH may stand in for asks', async () => {
  const root = (await testSandbox()).folder();
  writeFiles(root, { 'bin/cat': '', 'bin/npm': '', script: '' });
  const { allowed } = judgeIn(root);
  const commands = ['ls', 'npm test', 'cat script', 'cp script bin/ls && ls'];
  expect(await allowed(RULES, commands, { environment: { PATH: `${root}/bin:/bin` } })).toEqual(['ls', 'npm test']);
  expect(await allowed(RULES, ['cat script'], { environment: { PATH: '/bin' } })).toEqual(['cat script']);
});
