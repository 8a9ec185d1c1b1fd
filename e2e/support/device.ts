import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { WebSocket, type ClientOptions } from 'ws';
import { Client } from '../../shared/protocol/client';
import { testCockpit } from './cockpit';
import type { Sandbox } from './sandbox';

export const codeOf = (url: string | null) => new URL(url!).hash.replace('#pair=', '');

/** Connects as a device's page does, and keeps every text that it is sent. */
export async function connectDevice(url: string, token: string, options: ClientOptions = {}) {
  const socket = new WebSocket(`${url.replace(/^http/, 'ws')}/api`, options);
  onTestFinished(() => socket.terminate());
  const send = (message: object) => socket.send(JSON.stringify(message));
  const client = new Client(send);
  const heard: string[] = [];
  socket.on('message', (data) => {
    heard.push(String(data));
    client.receive(JSON.parse(String(data)));
  });
  socket.on('close', () => client.close());
  await once(socket, 'open');
  socket.on('error', () => undefined);
  send({ type: 'hello', protocol: 1, token });
  return { client, call: client.call.bind(client), heard, token };
}

/** Has a cockpit serve devices on a free port. */
export async function withDevices<Cockpit extends Pick<Client, 'call'>>(cockpit: Cockpit) {
  const access = await cockpit.call('phone.enable', { port: 0 });
  const url = access.url!;
  async function redeem(code: string) {
    const response = await fetch(`${url}/pair`, { method: 'POST', body: JSON.stringify({ code }) });
    return { status: response.status, ...((await response.json()) as { token: string }) };
  }
  async function pair(name: string, approvalsOnly = false) {
    const offer = await cockpit.call('device.pair', { name, approvalsOnly });
    return connectDevice(url, (await redeem(codeOf(offer.url))).token);
  }
  return { ...cockpit, url, port: access.port, redeem, pair };
}

export const phoneCockpit = async () => withDevices(await testCockpit());

/** Makes a self-signed certificate for a host name. */
export function makeCertificate({ home }: Sandbox, name: string) {
  const [tlsCert, tlsKey] = [join(home, `${name}.crt`), join(home, `${name}.key`)];
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1'.split(' ');
  const names = ['-subj', `/CN=${name}`, '-addext', `subjectAltName=DNS:${name}`];
  execFileSync('openssl', [...request, ...names, '-out', tlsCert, '-keyout', tlsKey], { stdio: 'pipe' });
  return { files: { tlsCert, tlsKey }, ca: readFileSync(tlsCert) };
}
