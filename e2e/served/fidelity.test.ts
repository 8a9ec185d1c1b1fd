import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { bothCells, cellsOf } from '../support/cells';
import { testCockpit, type TestCockpit } from '../support/cockpit';
import { unbrokenView } from '../support/holders';
import { readIfThere, TMUX } from '../support/sandbox';

const VERSIONS = [TMUX, ...(process.env.TEST_TMUXES?.split(delimiter) ?? [])]
  .filter(Boolean)
  .map((program) => [execFileSync(program, ['-V'], { encoding: 'utf8' }).trim(), program]);

const BACK_ENDS = [...VERSIONS, ['a holder', '/no/tmux']];

const EMOJI = ['😀', '🫠', '❤️', '⚠️', '1️⃣', '👍🏽', '👨‍👩‍👧', '🏳️‍🌈', '🇯🇵', '☝', '漢字', '한글', 'ｆｕｌｌ', 'e\u0301'];
const SOURCE = Array.from(
  { length: 400 },
  (_line, n) => `\tconst line${n + 1} = "漢字 😀 ${'long '.repeat(n % 7 === 0 ? 30 : 1)}"; // 한글`,
).join('\n');

/** A session on show, and the check that once some text is there, every cell is as tmux has it, or as one that missed nothing. */
async function watch(cockpit: TestCockpit, session: string) {
  const { pane } = await cockpit.show(session);
  const unbroken = pane ? null : await unbrokenView(cockpit.sandbox, session);
  const watched = {
    shown: await cockpit.view(session, { cols: 100, rows: 30 }),
    matches: (text: string | RegExp) =>
      vi.waitFor(
        async () => {
          const { terminal } = watched.shown;
          const { ours, theirs } = pane
            ? await bothCells(terminal, cockpit.sandbox, pane.id)
            : { ours: cellsOf(terminal), theirs: cellsOf(unbroken!) };
          expect(theirs.text.join('\n')).toMatch(text);
          expect(ours).toEqual(theirs);
        },
        { timeout: 30_000 },
      ),
    async showAgain(size = { cols: 100, rows: 30 }) {
      watched.shown.feed.close();
      watched.shown = await cockpit.view(session, size);
    },
    /** `change` makes the program draw something new, and gives text by which to know it. */
    async throughEverything(change: (step: number) => Promise<string | RegExp>, { onceResized = /^/ } = {}) {
      await watched.matches(await change(1));

      watched.shown.feed.close();
      const drawnHidden = await change(2);
      await cockpit.untilShown(session, drawnHidden);
      await watched.showAgain();
      await watched.matches(drawnHidden);
      await watched.matches(await change(3));

      watched.shown.feed.resize({ cols: 83, rows: 37 });
      await expect.poll(() => watched.shown.terminal.cols).toBe(83);
      await watched.matches(onceResized);
      const last = await change(4);
      await watched.matches(last);

      await cockpit.kill();
      await cockpit.reopen();
      await watched.showAgain({ cols: 83, rows: 37 });
      await watched.matches(last);
      await watched.matches(await change(5));
    },
  };
  return watched;
}

describe.each(BACK_ENDS)('on %s', (_version, program) => {
  const open = () => testCockpit((sandbox) => (sandbox.env.WHEELHOUSE_TMUX = program));

  async function run(command: string, ready: string | RegExp) {
    const cockpit = await open();
    writeFileSync(join(cockpit.project, 'source.js'), SOURCE);
    const session = await cockpit.start('shell');
    const watched = await watch(cockpit, session);
    const type = (keys: string) => cockpit.type(session, keys);
    await watched.matches(/[$#]$/m);
    await type(`${command}\r`);
    await watched.matches(ready);
    return { cockpit, session, watched, type };
  }

  test('vim in true colour, and the shell that it leaves behind', async () => {
    const settings = '-c "set termguicolors number cursorline laststatus=2" -c "syntax on" -c "colorscheme evening"';
    const { watched, type } = await run(`vim -u NONE -N ${settings} source.js`, 'line1 ');
    await watched.throughEverything(async (step) => {
      await type(`${step * 50}G\x05\x05\x19oadded${step}\x1b`);
      return `added${step}`;
    });
    await type(':q!\r');
    await watched.matches('vim -u NONE');
  });

  test('less', async () => {
    const { watched, type } = await run('less source.js', 'line1 ');
    async function search(step: number) {
      await type(`/line${step * 60} \rkkk`);
      return `line${step * 60} `;
    }
    // less drops what is being typed when it hears of a new size, so its prompt must have reached the new last row.
    await watched.throughEverything(search, { onceResized: /^(.*\n){36}:/ });
  });

  test('htop', async () => {
    const { watched, type } = await run('htop --delay=100 --pid=$$', 'Load average');
    await watched.throughEverything(async (step) => {
      await type(step === 1 ? '\\a' : 'a');
      return `Filter: ${'a'.repeat(step)}`;
    });
  });

  test.each(['claude', 'codex'])('%s', async (agent) => {
    const cockpit = await open();
    const session = await cockpit.start(agent);
    const watched = await watch(cockpit, session);
    await watched.throughEverything(async (step) => {
      const table = '| 漢字 | b |\n|---|---|\n| 😀 | `code` |';
      cockpit.sandbox.model.script(`ask${step}`, [`${'- **one** more line\n'.repeat(12)}\n${table}\n\nanswer${step}`]);
      await cockpit.converse(session, `ask${step}`);
      return `answer${step}`;
    });
  });

  test('a line of emoji and CJK with a counter redrawn in place, between floods', async () => {
    const { cockpit, watched, type } = await run('echo ready', /^ready/m);
    await watched.throughEverything(async (step) => {
      // The counter goes to a fixed column, so the gap before it shows how wide the rest was taken to be.
      const lines = EMOJI.map(
        (emoji) => `\r${emoji} was\x1b[20G0\r${emoji} \x1b[38;2;9;99;199mnow\x1b[m\x1b[20G${step}\n`,
      );
      writeFileSync(
        join(cockpit.project, 'emoji'),
        `${lines.join('')}\x1b[44mbar\x1b[K\x1b[m\nround ${step} ${EMOJI[2]}`,
      );
      await type('seq 60000; cat emoji\r');
      return `round ${step}`;
    });
  });

  test('a program hears of focus, and each of its queries is answered once, shown or not', async () => {
    const { cockpit, session, watched } = await run('echo ready', /^ready/m);
    const ask = String.raw`\033[5n\033]11;?\033\\`;
    await cockpit.call('terminal.colours', { foreground: '#eeeeee', background: '#101820' });
    await cockpit.type(session, String.raw`stty raw -echo; printf '\033[?1004h${ask}'; cat > got` + '\r');
    const got = () => readIfThere(cockpit.project, 'got')?.replace('\x1b[O', '');
    const answers = '\x1b[0n\x1b]11;rgb:1010/1818/2020\x1b\\';
    await expect.poll(got).toBe(answers);
    await watched.showAgain();
    watched.shown.feed.setFocused(true);
    await expect.poll(got).toMatch(/\[I$/);
    watched.shown.feed.close();
    await expect.poll(() => readIfThere(cockpit.project, 'got')).toMatch(/\\\x1b\[I\x1b\[O$/);
  });
});
