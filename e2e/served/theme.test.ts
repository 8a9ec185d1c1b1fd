import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { testCockpit, withoutTmux } from '../support/cockpit';
import { readIfThere, type Sandbox } from '../support/sandbox';

const LIGHT = { foreground: '#111111', background: '#ffffff' };
const DARK = { foreground: '#eeeeee', background: '#101820' };

const TMUX = process.env.WHEELHOUSE_TMUX ?? 'tmux';
const tmuxVersion = parseFloat(execFileSync(TMUX, ['-V'], { encoding: 'utf8' }).replace(/^\D+/, ''));
const withTmux = (sandbox: Sandbox) => void (TMUX !== 'tmux' && (sandbox.env.WHEELHOUSE_TMUX = TMUX));

test.for([
  { name: 'without tmux', prepare: withoutTmux, isAble: true },
  { name: 'under tmux 3.6 or later', prepare: withTmux, isAble: tmuxVersion >= 3.6 },
])(
  'a program that asks for it is told of a theme switch, and no other, $name',
  async ({ prepare, isAble }, { skip }) => {
    skip(!isAble);
    const cockpit = await testCockpit(prepare);
    await cockpit.call('terminal.colours', LIGHT);
    const listen = (file: string, modes: string) =>
      cockpit.start('shell', String.raw`stty raw -echo; printf '${modes}\033]11;?\033\\'; cat > ${file}`, {
        mode: undefined,
      });
    await listen('asked', String.raw`\033[?2031h`);
    const other = await listen('other', String.raw`\033[?2031h\033[?2031l`);
    const got = (file: string) => () => readIfThere(cockpit.project, file);
    const white = '\x1b]11;rgb:ffff/ffff/ffff\x1b\\';
    for (const file of ['asked', 'other']) await expect.poll(got(file)).toContain(white);
    const before = got('other')();

    await cockpit.call('terminal.colours', DARK);
    await expect.poll(got('asked')).toMatch(/\?997;1n$/);
    await cockpit.call('terminal.colours', LIGHT);
    await expect.poll(got('asked')).toMatch(/\?997;1n.\[\?997;2n$/);
    await cockpit.type(other, 'end');
    await expect.poll(got('other')).toBe(`${before}end`);
  },
);
