import { readFileSync } from 'node:fs';
import { test } from 'vitest';
import { testCockpit, withoutTmux } from '../support/cockpit';
import { holdersIn } from '../support/holders';
import { inTurn } from './support/apps';
import { compare, median, report, spread } from './support/report';
import { echoTimes, show, stage } from './support/workload';

const COUNT = 20;

test('memory of a terminal holder', async () => {
  const cockpit = await testCockpit(withoutTmux);
  const sessions = [];
  for (let count = 0; count < COUNT; count++) sessions.push(await cockpit.start('shell'));
  async function measure(when: string) {
    const rollups = (await holdersIn(cockpit.sandbox)).map(({ record }) =>
      readFileSync(`/proc/${record.holder.pid}/smaps_rollup`, 'utf8'),
    );
    const megabytes = rollups.map((text) => Number(/^Pss: +(\d+)/m.exec(text)![1]) / 1_024);
    report(`A holder ${when}, PSS, MB`, spread(megabytes));
  }
  for (const lines of [100, 20_000]) {
    for (const session of sessions) {
      await cockpit.type(session, `seq -f '%090g' ${lines}; echo done-$((${lines}))\r`);
      await cockpit.untilShown(session, `done-${lines}`);
    }
    await measure(`after ${lines} lines`);
  }
});

test('echo under a holder', async () => {
  const { product, floor } = await stage({ held: true });
  const times = await inTurn(5, { holder: product, tmux: product, floor }, async (app, side) => {
    if (side === 'holder') await show(app, 'held', '^held [$#] +$');
    const time = median(await echoTimes(app, 120));
    if (side === 'holder') await show(app, 'sh0', '^project [$#] +$');
    return time;
  });
  compare('Key to echo drawn under a holder, against tmux, median, ms', times.holder, times.tmux);
  compare('The same, against the floor', times.holder, times.floor);
});
