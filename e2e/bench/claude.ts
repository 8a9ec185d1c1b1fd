import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { testCockpit } from '../support/cockpit';
import { readIfThere, type Sandbox } from '../support/sandbox';
import { bash } from '../support/scripted-model';
import type { App } from './support/apps';
import { compare, compareSides, median } from './support/report';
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
  compareSides('Allow until the command runs, against its own key, ms', results, median, 1.5);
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
  for (let round = 0; round < 5; round++) {
    hooked.push(await perCall(launched('allowing')));
    bare.push(await perCall(alone));
    byRule.push(await perCall(launched('claude')));
  }
  compare('A call that Claude Code allows itself, with our hooks and without, ms', hooked, bare, 1.15);
  compare('A call that one of our rules allows, against the same, ms', byRule, bare);
});
