import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { run } from '../../main/platform/run';
import { testCockpit } from '../support/cockpit';
import { writeFiles } from '../support/repository';
import { bash } from '../support/scripted-model';
import { contenders } from './support/apps';
import { contentOfFile, largeRepository, pathOfFile } from './support/large-repository';
import { compare, report, spread } from './support/report';

const ROUNDS = 15;

async function timed(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

test('changes and checkpoints', async () => {
  const cockpit = await testCockpit();
  const { sandbox, call } = cockpit;
  const repo = await largeRepository(sandbox, 50_000);
  const git = (command: string) => run('git', [command], { cwd: repo.path, env: sandbox.env });
  const edit = (count: number, text: string) => {
    for (let index = 0; index < count; index++)
      writeFiles(repo.path, { [pathOfFile(index * 25)]: contentOfFile(index * 25, text) });
  };
  sandbox.model.script('Work', [bash('touch begun')], 'hang');
  const session = await cockpit.start('claude', 'Work', { cwd: repo.path });
  await cockpit.allow((await cockpit.pending())[0]);
  await delay(3_000);

  async function measure(name: string, files: number) {
    const [changes, checkpoints, statuses, both]: number[][] = [[], [], [], []];
    for (let round = 0; round < ROUNDS; round++) {
      edit(files, ` + ${round}`);
      checkpoints.push(await timed(() => call('changes.checkpoint', { session })));
      statuses.push(await timed(() => git('status')));
      changes.push(await timed(() => call('changes.show', { session })));
      both.push(await timed(() => git('status').then(() => git('diff'))));
    }
    compare(`Changes, ${name}, against git status and git diff, ms`, changes, both, 3);
    compare(`A checkpoint, ${name}, against git status, ms`, checkpoints, statuses, 2);
  }
  await measure('20 edited files', 20);
  writeFiles(repo.path, { 'dump.bin': Buffer.alloc(200_000_000) });
  for (let index = 0; index < 20_000; index++) writeFiles(repo.path, { [`node_modules/${pathOfFile(index)}`]: '' });
  await measure('also 200 MB and a node_modules untracked', 20);

  await call('session.stop', { session });
  edit(2_000, ' + 1');
  const shell = await cockpit.start('shell', undefined, { cwd: repo.path });
  await call('preferences.set', { layout: { panels: [shell], sizes: [100], focused: shell } });
  await cockpit.served().stop();
  const app = await (await contenders(sandbox, repo.path, shell)).product();
  await app.click('.panel button[aria-label="Changes"]');
  await expect.poll(() => app.evaluate(`document.querySelector('.review-facts')?.textContent`)).toContain('2003 files');
  const [elements, frames]: number[][] = [[], []];
  for (let step = 0; step < 200; step++) {
    frames.push(
      await app.evaluate(`new Promise((resolve) => {
        const [list, start] = [document.querySelector('.review-diffs'), performance.now()];
        list.scrollBy(0, list.scrollHeight / 200);
        requestAnimationFrame(() => requestAnimationFrame(() => resolve(performance.now() - start)));
      })`),
    );
    elements.push(await app.evaluate(`document.querySelectorAll('.changes *').length`));
  }
  report(
    'Elements while scrolling 2,000 files, first and last 20 of 200 steps',
    `${spread(elements.slice(0, 20))}, ${spread(elements.slice(-20))}`,
  );
  report('A jump of 10 files until it is drawn, ms', spread(frames));
  await app.quit();
});
