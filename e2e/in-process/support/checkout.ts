import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect } from 'vitest';
import { TICK_MS } from '../../../main/foundation/files/change-time';
import { writeFiles } from '../../support/repository';
import { LONG_WORK } from './stand-in-agent';
import { testTeam } from './team';

/** Every file but git's own, as its permissions and bytes. */
export function filesIn(root: string): Record<string, string> {
  const entries = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => !entry.isDirectory());
  const paths = entries.map((entry) => relative(root, join(entry.parentPath, entry.name)));
  return Object.fromEntries(
    paths
      .filter((path) => !/^\.git(\/|$)/.test(path))
      .map((path) => {
        const [file, stats] = [join(root, path), lstatSync(join(root, path))];
        const content = stats.isSymbolicLink() ? `-> ${readlinkSync(file)}` : readFileSync(file, 'latin1');
        return [path, `${(stats.mode & 0o777).toString(8)} ${content}`];
      }),
  );
}

export const numbered = (count: number, changes: Record<number, string> = {}) =>
  Array.from({ length: count }, (_each, index) => `${changes[index + 1] ?? `line ${index + 1}`}\n`).join('');

/** Files are dated by the real clock, and no person clicks within one tick of saving. */
export async function afterATick() {
  const start = Date.now();
  await expect.poll(() => Date.now() - start, { interval: 5 }).toBeGreaterThan(2 * TICK_MS);
}

/** A repository with a file of 30 lines, and stand-in agents whose writes the test makes. */
export async function testCheckout() {
  const team = await testTeam();
  const { repo, call } = team;
  repo.commit({ 'long.txt': numbered(30) });

  async function worker(options = {}) {
    const { id, agent } = await team.puppet(options);
    const { cwd } = await team.show(id);
    let count = 0;
    const card = async () => {
      const find = async () => (await call('approval.list', {})).find(({ sessionId }) => sessionId === id);
      await expect.poll(find).toBeDefined();
      return (await find())!;
    };
    /** Resolves when the checkpoints that were asked for have been taken. */
    const settled = () => call('changes.turns', { session: id });
    async function allow() {
      const request = await card();
      await settled();
      await afterATick();
      await team.allow(request);
      await team.untilSettled(request.id, { state: 'delivered' });
      return request.id;
    }
    async function finish(turn: string) {
      agent.finish();
      await call('turn.wait', { turn });
      return turn;
    }
    const begin = async (text = `${LONG_WORK} ${++count}`) => (await team.send(id, text)).id;
    return {
      ...{ id, agent, cwd, card, allow, begin, finish, settled },
      write: (files: Parameters<typeof writeFiles>[1]) => writeFiles(cwd, files),
      read: (path: string) => readFileSync(join(cwd, path), 'utf8'),
      /** One turn with one allowed request, which does `work`. */
      async turn(work: () => unknown) {
        const turn = await begin();
        const request = await allow();
        await work();
        return { turn: await finish(turn), request };
      },
    };
  }
  return { ...team, worker };
}
