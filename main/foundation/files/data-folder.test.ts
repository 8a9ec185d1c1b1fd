import { expect, test, vi } from 'vitest';
import { dataFolder } from './data-folder';

const USUAL = '/Users/me/Library/Application Support/wheelhouse';
vi.mock('env-paths', () => ({ default: () => ({ data: USUAL }) }));
vi.mock('node:os', async (real) => ({ ...(await real()), homedir: () => '/Users/me' }));

test('worktrees avoid the space in the usual data folder, but stay in one that the user chose', () => {
  expect(dataFolder({}).worktrees).toBe('/Users/me/.wheelhouse/worktrees');
  // The launcher names the usual folder too.
  expect(dataFolder({ WHEELHOUSE_HOME: USUAL }).worktrees).toBe('/Users/me/.wheelhouse/worktrees');
  expect(dataFolder({ WHEELHOUSE_HOME: '/Volumes/My disk' }).worktrees).toBe('/Volumes/My disk/worktrees');
});
