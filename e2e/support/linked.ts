import { expect, onTestFinished } from 'vitest';
import type { Client } from '../../shared/protocol/client';
import type { TestCockpit } from './cockpit';
import { startHost } from './hosts';

type Options = Parameters<typeof startHost>[2];

/** A host that is in the cockpit's SSH config, and ends with the test. */
export async function testHost(cockpit: TestCockpit, name: string, options?: Options) {
  const host = await startHost(cockpit.sandbox, name, options);
  // First, or its link would start Wheelhouse there again.
  onTestFinished(() => cockpit.kill().then(host.dispose));
  const call: Client['call'] = (...args) =>
    cockpit
      .served()
      .client.at(name)
      .call(...args);
  return {
    ...host,
    /** Runs on the host, through the cockpit. */
    call,
    start: async (agent: string, prompt?: string, more = {}) =>
      (await call('session.new', { agent, cwd: host.project, mode: 'ask', prompt, ...more })).id,
    until: (fields: object) =>
      expect
        .poll(async () => (await cockpit.call('host.list', {})).find((each) => each.name === name))
        .toMatchObject(fields),
  };
}

export async function addHost(cockpit: TestCockpit, name: string, options?: Options) {
  const host = await testHost(cockpit, name, options);
  expect(await cockpit.sandbox.cli('host', 'add', name)).toMatchObject({ name, state: 'connected' });
  return host;
}
