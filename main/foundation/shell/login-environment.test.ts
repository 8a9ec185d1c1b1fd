import { expect, test } from 'vitest';
import { testSandbox } from '../../../e2e/support/cockpit';
import { loginEnvironment } from './login-environment';

test('agents inherit nothing of an AppImage’s mount', async () => {
  const { env } = await testSandbox();
  const APPDIR = '/tmp/.mount_Wheel1';
  const mounted = {
    APPDIR,
    PATH: `${APPDIR}:${APPDIR}/usr/sbin:${env.PATH}`,
    LD_LIBRARY_PATH: `${APPDIR}/usr/lib`,
    XDG_DATA_DIRS: `${APPDIR}/usr/share/:/usr/share/`,
  };
  const { environment } = await loginEnvironment({ ...env, ...mounted }, []);
  expect(JSON.stringify(environment)).not.toContain(APPDIR);
  expect(environment).not.toHaveProperty('LD_LIBRARY_PATH');
  expect(environment.XDG_DATA_DIRS).toContain('/usr/share/');
});
