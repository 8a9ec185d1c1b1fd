import { once } from 'node:events';
import { get } from 'node:http';
import { connect, createServer, type AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { failsWith, testCockpit } from '../support/cockpit';
import { connectDevice, makeCertificate, phoneCockpit } from '../support/device';

const ended = (socket: NodeJS.EventEmitter) =>
  new Promise((resolve) => socket.on('error', () => undefined).once('close', resolve));

async function occupy(port: number) {
  const server = createServer();
  onTestFinished(() => void server.close());
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return { port: (server.address() as AddressInfo).port, release: () => once(server.close(), 'close') };
}

test('it is off until enabled, and stays off once disabled', async () => {
  const cockpit = await testCockpit();
  const { cli } = cockpit.sandbox;
  expect(await cli('phone', 'show')).toMatchObject({ enabled: false, url: null, address: '127.0.0.1', port: 7433 });
  expect(await cli('device', 'pair', 'Pixel')).toMatchObject(failsWith('PHONE_OFF', 'phone enable'));
  const { url, port } = await cli('phone', 'enable', '--port=0');
  expect(await (await fetch(url)).text()).toContain('<title>Wheelhouse');
  await cli('phone', 'disable');
  await expect(fetch(url)).rejects.toThrow('fetch failed');
  await cockpit.kill();
  await cockpit.reopen();
  expect(await cli('phone', 'show')).toMatchObject({ enabled: false, url: null, port });
});

test('a taken port leaves the earlier one serving, and does not keep the cockpit from starting', async () => {
  const cockpit = await phoneCockpit();
  const { call, url, port } = cockpit;
  await expect(call('phone.enable', { port: (await occupy(0)).port })).rejects.toMatchObject({
    code: 'PORT_UNAVAILABLE',
  });
  expect(await call('phone.show', {})).toMatchObject({ url, port });
  expect((await fetch(url)).ok).toBe(true);

  await cockpit.kill();
  const other = await occupy(port);
  await cockpit.reopen();
  expect(await call('phone.show', {})).toMatchObject({ url: null, problem: expect.stringContaining('in use') });
  await other.release();
  expect(await call('phone.enable', {})).toMatchObject({ url, problem: null });
});

test('another address needs a certificate, and is then served with it', async () => {
  const { sandbox, call, pair, port, url } = await phoneCockpit();
  const { token } = await pair('Pixel');
  const { files, ca } = makeCertificate(sandbox, 'desk.test');
  const otherKey = makeCertificate(sandbox, 'other.test').files.tlsKey;
  const enable = (...flags: string[]) => sandbox.cli('phone', 'enable', ...flags);
  const tls = [`--tls-cert=${files.tlsCert}`, `--tls-key=${files.tlsKey}`];
  const refusals: [flags: string[], code: string, message: string][] = [
    [['--address=0.0.0.0'], 'TLS_REQUIRED', 'needs TLS'],
    [['--address=::'], 'TLS_REQUIRED', 'needs TLS'],
    [['--address=desk.test'], 'INVALID_INPUT', 'not an IP address'],
    [['--address=0.0.0.0', ...tls], 'INVALID_INPUT', 'public URL'],
    [[tls[0]], 'INVALID_INPUT', 'both'],
    [[tls[0], `--tls-key=${otherKey}`], 'TLS_INVALID', 'mismatch'],
    [[tls[0], '--tls-key=missing.pem'], 'TLS_INVALID', 'missing.pem'],
    [['--public-url=http://desk.test'], 'TLS_REQUIRED', 'must be https'],
    [['--public-url=https://desk.test/wheelhouse'], 'INVALID_INPUT', 'no path'],
  ];
  for (const [flags, code, message] of refusals) expect(await enable(...flags)).toMatchObject(failsWith(code, message));
  expect(await call('phone.show', {})).toMatchObject({ url, address: '127.0.0.1', tlsCert: null, publicUrl: null });

  const origin = `https://desk.test:${port}`;
  expect(await enable('--address=0.0.0.0', ...tls, `--public-url=${origin}`)).toMatchObject({ url: origin });
  const options = { ca, servername: 'desk.test', headers: { host: `desk.test:${port}`, origin } };
  const phone = await connectDevice(`https://127.0.0.1:${port}`, token, options);
  expect(await phone.call('status', {})).toMatchObject({ device: { name: 'Pixel' } });
  await expect(fetch(url)).rejects.toThrow('fetch failed');
  expect(await enable('--tls-cert=', '--tls-key=')).toMatchObject(failsWith('TLS_REQUIRED'));
});

test('Host and Origin must be loopback on any port, or the public URL', async () => {
  const { call, pair, url } = await phoneCockpit();
  const { token } = await pair('Pixel');
  const own = new URL(url).host;
  async function admits(host: string, origin: string) {
    const headers = { host, origin };
    const [page] = await once(get(url, { headers, agent: false }), 'response');
    const socket = await connectDevice(url, token, { headers }).then(Boolean, () => false);
    expect(page.resume().statusCode).toBe(socket ? 200 : 403);
    return socket;
  }
  expect(await admits('localhost:9000', 'http://localhost:9000')).toBe(true);
  expect(await admits(own, 'http://localhost:9000')).toBe(false);
  expect(await admits('proxy.test', 'https://proxy.test')).toBe(false);

  await call('phone.enable', { publicUrl: 'https://proxy.test/' });
  expect((await call('device.pair', { name: 'Tablet' })).url).toMatch(/^https:\/\/proxy\.test\/#pair=/);
  expect(await admits('proxy.test', 'https://proxy.test')).toBe(true);
  expect(await admits(own, 'https://proxy.test')).toBe(true);
  expect(await admits('proxy.test', 'http://proxy.test')).toBe(false);
  expect(await admits('proxy.test', 'https://other.test')).toBe(false);
  expect(await admits('other.test', 'https://proxy.test')).toBe(false);
});

test('a connection without a credential is bounded in size, number and time; a device is not', async () => {
  const { pair, port, url } = await phoneCockpit();
  const phone = await pair('Pixel');
  async function stranger() {
    const socket = new WebSocket(`${url.replace('http', 'ws')}/api`);
    await once(socket, 'open');
    return socket;
  }
  const silent = await stranger();
  const silentEnded = ended(silent);
  const talkative = await stranger();
  talkative.send('x'.repeat(5_000), { fin: false });
  await ended(talkative);
  expect(silent.readyState).toBe(WebSocket.OPEN);
  const unfinished = connect(port, '127.0.0.1').resume();
  unfinished.write('GET / HTTP/1.1\r\n');
  await Promise.all([silentEnded, ended(unfinished)]);

  const crowd: WebSocket[] = [];
  for (let count = 0; count < 66; count++) crowd.push(await stranger());
  const open = () => crowd.map(({ readyState }) => readyState === WebSocket.OPEN);
  await expect.poll(open).toEqual([false, false, ...Array(64).fill(true)]);
  await expect((await connectDevice(url, phone.token)).call('session.list', {})).resolves.toEqual([]);
  await expect(phone.call('send', { session: 'none', text: 'x'.repeat(50_000) })).rejects.toMatchObject({
    code: 'SESSION_NOT_FOUND',
  });
});
