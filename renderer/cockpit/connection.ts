import type { DesktopBridge } from '../../shared/bridge';
import { Client } from '../../shared/client';
import { toFailure } from '../../shared/errors';
import { PROTOCOL_VERSION } from '../../shared/limits';
import type { Hello } from '../../shared/protocol';
import { applyEvent, loadSnapshot, useCockpit } from './store';

const RECONNECT_MS = 1_000;

/** Absent in a browser. */
export const desktop = (window as { wheelhouse?: DesktopBridge<File> }).wheelhouse;

/** The current connection. */
export let cockpit: Client;

async function synchronise(client: Client): Promise<void> {
  cockpit = client;
  client.listen((message) => {
    if (message.type !== 'event') return;
    useCockpit.setState((state) => applyEvent(state, message.event));
    if (message.event.type === 'agents.changed') void refreshAgents();
  });
  try {
    const [snapshot, status, agents] = await Promise.all([
      client.call('snapshot', { archived: false }),
      client.call('status', {}),
      client.call('agent.list', {}),
    ]);
    loadSnapshot(snapshot, status, agents);
    await client.call('events.follow', { after: snapshot.seq });
  } catch (error) {
    useCockpit.setState({ offline: toFailure(error).message });
  }
}

/** Moves the token out of the address, where it would stay in the history and show in screenshots. */
function takeToken(): string {
  const given = new URLSearchParams(location.hash.slice(1)).get('token');
  if (given) {
    sessionStorage.setItem('token', given);
    history.replaceState(null, '', location.pathname);
  }
  return sessionStorage.getItem('token') ?? '';
}

function connectOverWebSocket(): void {
  const socket = new WebSocket(`${location.origin.replace(/^http/, 'ws')}/api`);
  const send = (message: object): void => socket.send(JSON.stringify(message));
  const client = new Client(send);
  socket.onmessage = ({ data }: MessageEvent<string>) => client.receive(JSON.parse(data));
  socket.onopen = () => {
    send({ type: 'hello', protocol: PROTOCOL_VERSION, token: takeToken() } satisfies Hello);
    void synchronise(client);
  };
  socket.onclose = () => {
    const refusal = client.closedBy;
    client.close();
    useCockpit.setState({ offline: refusal?.message ?? 'Wheelhouse is not running. Agents in tmux go on without it.' });
    if (refusal) addEventListener('hashchange', connectOverWebSocket, { once: true });
    else setTimeout(connectOverWebSocket, RECONNECT_MS);
  };
}

export function connect(): void {
  if (!desktop) return connectOverWebSocket();
  const client = new Client((call) => desktop.send(call));
  desktop.onMessage((message) => client.receive(message));
  void synchronise(client);
}

/** An agent may have been installed since the last look. */
export async function refreshAgents(): Promise<void> {
  useCockpit.setState({ agents: await cockpit.call('agent.list', {}) });
}
