import { appendFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { test } from 'vitest';
import { claudeLogPath, claudeRecords, jsonLines, writeLongLog } from '../support/claude-log';
import { now, type App } from './support/apps';
import { compare, report, spread } from './support/report';
import { stage } from './support/workload';

const MB = 1_000_000;

/** When the frame is painted in which a row of the conversation has that text. */
const untilShown = (app: App, text: string): Promise<number> =>
  app.evaluate(`new Promise((resolve) => {
    const look = () => {
      if (!document.querySelector('.conversation-list')?.textContent.includes(${JSON.stringify(text)})) return;
      changes.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.timeOrigin + performance.now())));
    };
    const changes = new MutationObserver(look);
    changes.observe(document, { childList: true, subtree: true, characterData: true });
  })`);

const row = (title: string) => `.rail-target[title^="${title}"]`;

test('conversation', async () => {
  const { sandbox, project, product } = await stage({ claudes: 1 });
  const sizes = { small: 5, large: 50 };
  for (const [title, size] of Object.entries(sizes)) writeLongLog(sandbox.home, project, title, size * MB);
  const app = await product();
  await app.call('preferences.set', { sessionView: 'conversation' });
  for (const { id } of await app.call('session.import', { cwd: project }))
    await app.call('transcript.page', { session: id });

  const opening = { small: [] as number[], large: [] as number[] };
  for (let round = 0; round < 10; round++) {
    for (const title of ['small', 'large'] as const) {
      await app.click(row('sh0'));
      await delay(500);
      const [at] = await Promise.all([untilShown(app, 'The end.'), app.click(row(title))]);
      // The first also loads the code that draws Markdown.
      if (round > 0) opening[title].push(at - (await app.evaluate('inputAt')));
    }
  }
  compare('Opening a conversation of 50 MB, against one of 5 MB, ms', opening.large, opening.small, 1.5);

  const elements: number[] = [];
  for (let step = 0; step < 200; step++) {
    await app.evaluate(`document.querySelector('.conversation-list').scrollBy(0, -2000)`);
    await delay(50);
    elements.push(await app.evaluate(`document.querySelectorAll('.conversation-list *').length`));
  }
  report(
    'Elements while scrolling back, first and last 20 of 200 steps',
    `${spread(elements.slice(0, 20))}, ${spread(elements.slice(-20))}`,
  );

  const { id } = await app.call('session.rename', { session: '@2', title: 'live' });
  await app.call('turn.wait', { turn: (await app.call('send', { session: id, text: 'hello' })).id });
  await Promise.all([untilShown(app, 'Done.'), app.click(row('live'))]);
  const path = claudeLogPath(
    sandbox.home,
    project,
    (await app.call('session.show', { session: id })).identity.nativeId!,
  );
  const lags: number[] = [];
  for (let line = 0; line < 40; line++) {
    const shown = untilShown(app, `Line ${line}.`);
    await delay(100 + Math.random() * 400);
    const at = now();
    appendFileSync(path, jsonLines(claudeRecords(project).reply(`Line ${line}.`)));
    lags.push((await shown) - at);
  }
  report(
    'A new line of the log until it is drawn, ms',
    `${spread(lags)}, target 250${Math.max(...lags) > 250 ? ': MISSED' : ''}`,
  );
  await app.quit();
});
