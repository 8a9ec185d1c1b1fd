import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { testCockpit } from '../support/cockpit';
import { readIfThere, type Sandbox } from '../support/sandbox';
import { bash } from '../support/scripted-model';
import type { App } from './support/apps';
import { largeRepository } from './support/large-repository';
import { compare, compareSides, median, report } from './support/report';
import { stage } from './support/workload';

const CALLS = 10;
let scripts = 0;

/** Has the model run commands, one after another, that each note when they ran. */
function scriptCalls(sandbox: Sandbox, project: string, count: number) {
  const prompt = `task${++scripts}x`;
  const files = Array.from({ length: count }, (_file, index) => `${prompt}-${index}`);
  sandbox.model.script(prompt, ...files.map((file) => [bash(`sh stamp.sh ${file}`)]));
  async function ranAt(file: string) {
    await expect.poll(() => readIfThere(project, file), { interval: 200 }).toMatch(/\n/);
    return Number(readFileSync(join(project, file), 'utf8')) / 1e6;
  }
  return { prompt, files, ranAt };
}

const installStamp = (project: string) => writeFileSync(join(project, 'stamp.sh'), 'date +%s%N > "$1"\n');

test('allow', async () => {
  const { alternate, sandbox, project } = await stage();
  installStamp(project);
  const untilThere = (app: App, selector: string) =>
    expect.poll(() => app.evaluate(`!!document.querySelector('${selector}')`)).toBe(true);
  const ALLOW = '.card[data-waiting="true"] .button.primary';

  const results = await alternate(3, async (app, side) => {
    const { prompt, files, ranAt } = scriptCalls(sandbox, project, CALLS);
    if (side === 'product') {
      await sandbox.cli('session', 'new', '--agent=claude', '--mode=ask', `--cwd=${project}`, `--prompt=${prompt}`);
    } else {
      await app.type(`claude --permission-mode manual ${prompt}`);
      await app.press('Enter');
    }
    const times: number[] = [];
    for (const file of files) {
      await (side === 'product' ? untilThere(app, ALLOW) : app.untilDrawn(`${file}[^]*Do you want to proceed`));
      // Both ignore an answer that comes before anyone could have read the question.
      await delay(1_500);
      await (side === 'product' ? app.click(ALLOW) : app.press('Enter'));
      times.push((await ranAt(file)) - (await app.evaluate('inputAt')));
    }
    return times;
  });
  compareSides('Allow until the command runs, against its own key, ms', results, median, 1.25);
});

test('auto-allowed calls', async () => {
  const cockpit = await testCockpit();
  const { sandbox, project } = cockpit;
  installStamp(project);
  const allowed = ['--allowedTools=Bash(sh stamp.sh:*)'];
  await cockpit.call('profile.add', { name: 'allowing', agent: 'claude', args: allowed });
  await cockpit.call('rule.add', { cwd: [project], prefix: true, argv: ['sh', 'stamp.sh'] });

  async function perCall(start: (prompt: string) => Promise<() => unknown> | (() => unknown)) {
    const { prompt, files, ranAt } = scriptCalls(sandbox, project, 3 * CALLS);
    const stop = await start(prompt);
    const times: number[] = [];
    for (const file of files) times.push(await ranAt(file));
    await stop();
    return median(times.slice(1).map((time, index) => time - times[index]));
  }
  const launched = (agent: string) => async (prompt: string) => {
    const session = await cockpit.start(agent, prompt);
    return () => cockpit.call('session.stop', { session });
  };
  const alone = (prompt: string) => {
    const argv = ['claude', '--permission-mode=manual', ...allowed, prompt];
    const pane = sandbox.userTmux('new', '-d', '-P', '-F#{pane_id}', '-x120', '-y32', '-c', project, ...argv);
    return () => sandbox.userTmux('set', '-g', 'exit-empty', 'off', ';', 'kill-pane', '-t', pane);
  };

  const [hooked, bare, byRule]: number[][] = [[], [], []];
  for (let round = 0; round < 15; round++) {
    hooked.push(await perCall(launched('allowing')));
    bare.push(await perCall(alone));
    byRule.push(await perCall(launched('claude')));
  }
  compare('A call that Claude Code allows itself, with our hooks and without, ms', hooked, bare, 1.15);
  compare('A call that one of our rules allows, against the same, ms', byRule, bare, 1.5);
});

test('checkpoints around requests', async () => {
  const cockpit = await testCockpit();
  const { sandbox, project, call } = cockpit;
  const folders = {
    none: project,
    ordinary: (await largeRepository(sandbox, 5_000, 'ordinary')).path,
    large: (await largeRepository(sandbox, 50_000)).path,
  };
  const times: Record<string, Record<'click' | 'rule' | 'undoable', number[]>> = {};
  for (let round = 0; round < 3; round++) {
    for (const [name, cwd] of Object.entries(folders)) {
      const own = (times[name] ??= { click: [], rule: [], undoable: [] });
      installStamp(cwd);
      const session = await cockpit.start('claude', undefined, { cwd });
      const asked = scriptCalls(sandbox, cwd, 5);
      const { id: turn } = await cockpit.send(session, asked.prompt);
      for (const file of asked.files) {
        const [request] = await cockpit.pending();
        await delay(1_500);
        const start = Date.now();
        await cockpit.allow(request);
        own.click.push((await asked.ranAt(file)) - start);
      }
      await call('turn.wait', { turn });

      const rule = await call('rule.add', { cwd: [cwd], prefix: true, argv: ['sh', 'stamp.sh'] });
      const ruled = scriptCalls(sandbox, cwd, CALLS);
      await cockpit.converse(session, ruled.prompt);
      const ranAt = await Promise.all(ruled.files.map(ruled.ranAt));
      own.rule.push(...ranAt.slice(1).map((time, index) => time - ranAt[index]));
      for (const { id } of await call('approval.history', { limit: CALLS }))
        own.undoable.push(
          await call('approval.changes', { id }).then(
            ({ files }) => Number(files.length === 1),
            () => 0,
          ),
        );
      await call('rule.remove', { id: rule.id });
      await call('session.stop', { session });
    }
  }
  for (const [name, size] of Object.entries({ ordinary: '5,000', large: '50,000' })) {
    const { click, rule, undoable } = times[name];
    compare(`Allow until the command runs, with ${size} files, against no repository, ms`, click, times.none.click);
    compare(`A call that a rule allows, with ${size} files, against no repository, ms`, rule, times.none.rule);
    report('Of those calls, with a diff of their own', `${undoable.filter(Boolean).length} of ${undoable.length}`);
  }
});
