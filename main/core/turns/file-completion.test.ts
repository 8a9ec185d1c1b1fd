import { expect, test } from 'vitest';
import { bestMatches } from './file-completion';

test('a file’s own name comes first, then its folders, then scattered letters', () => {
  const paths = [
    'lib/old/cog/init.ts',
    'login/index.ts',
    'README.md',
    'src/UserLogin.tsx',
    'src/auth/login.ts',
    'a/login/x.ts',
  ];
  expect(bestMatches(paths, 'Login')).toEqual([
    'login/index.ts',
    'src/auth/login.ts',
    'src/UserLogin.tsx',
    'a/login/x.ts',
    'lib/old/cog/init.ts',
  ]);
});
