import { create } from 'zustand';
import { PROTOCOL_VERSION } from '../../shared/contract/limits';
import type { DesktopBridge } from '../../shared/protocol/bridge';
import type { Client } from '../../shared/protocol/client';
import { toFailure } from '../../shared/protocol/errors';
import type { Hello } from '../../shared/protocol/messages';
import { isPaired, pairingCode, takeToken } from './credential';
import { followDrafts } from './drafts/store';
import { KeyedClient } from './keyed-client';
import { MemoryTrimmer } from './memory-trimmer';
import { invalidate } from './query-client';
import { applyEvent, applyHost, applySnapshot, useReplica } from './replica';

const RECONNECT_MS = 1_000;
const PROBE_EVERY_MS = 20_000;
const PROBE_MS = 10_000;

/** Absent in a browser. */
export const desktop = (window as { wheelhouse?: DesktopBridge<File> }).wheelhouse;

/** The current connection. */
export let cockpit: Client;

/** The code with which the cockpit turned this page away, or null. */
export const useRefusal = create<string | null>(() => null);

async function synchronise(client: Client): Promise<void> {
  cockpit = client;
  /** The last event that the replica has. */
  let seq = 0;
  function giveUp(error: unknown): void {
    if (!client.closedBy) useReplica.setState({ offline: toFailure(error).message });
  }
  async function catchUp(): Promise<void> {
    const snapshot = await client.call('snapshot', { archived: false });
    // An event has overtaken this snapshot.
    if (snapshot.seq < seq) return catchUp();
    useReplica.setState((state) => applySnapshot(state, snapshot, Object.keys(state.hosts)));
    invalidate();
    refreshAgentsQuietly();
  }
  client.listen((message) => {
    if (message.type === 'host') {
      useReplica.setState((state) => applyHost(state, message.name, message.host, message.records));
      invalidate();
      if (message.host?.state === 'connected') refreshAgentsQuietly(message.name);
    }
    if (message.type !== 'event' && message.type !== 'host-event') return;
    const before = useReplica.getState();
    useReplica.setState(applyEvent(before, message.event));
    invalidate((staleAfter) => staleAfter(message.event, before));
    if (message.event.type === 'agents.changed') refreshAgentsQuietly();
    if (message.type !== 'event') return;
    const hasGap = message.previous !== seq;
    seq = message.seq;
    if (hasGap) catchUp().catch(giveUp);
  });
  try {
    const [{ names }, snapshot, status, agents] = await Promise.all([
      client.call('host.follow', {}),
      client.call('snapshot', { archived: false }),
      client.call('status', {}),
      // A device that is limited to approvals is refused this.
      client.call('agent.list', {}).catch((error: unknown) => {
        if (toFailure(error).code !== 'FORBIDDEN') throw error;
        return [];
      }),
      followDrafts(client),
    ]);
    useReplica.setState((state) => ({
      ...applySnapshot(state, snapshot, names),
      status,
      notice: status.notice,
      agents,
      offline: null,
    }));
    seq = snapshot.seq;
    await client.call('events.follow', { after: seq });
  } catch (error) {
    giveUp(error);
  }
}

function connectOverWebSocket(): void {
  const socket = new WebSocket(`${location.origin.replace(/^http/, 'ws')}/api`);
  const send = (message: object): void => socket.send(JSON.stringify(message));
  const client = new KeyedClient(send);
  const ended = new AbortController();
  const { signal } = ended;

  /** A phone that slept or changed networks may hold a dead connection, and show an old inbox as if it were live. */
  function probe(): void {
    if (document.hidden) return;
    const deadline = setTimeout(() => client.close(), PROBE_MS);
    const answered = (): void => clearTimeout(deadline);
    client.call('status', {}).then(answered, answered);
  }

  socket.onmessage = ({ data }: MessageEvent<string>) => client.closedBy ?? client.receive(JSON.parse(data));
  socket.onclose = () => client.close();
  socket.onopen = () => {
    send({ type: 'hello', protocol: PROTOCOL_VERSION, token: takeToken() } satisfies Hello);
    void synchronise(client);
    if (!isPaired()) return;
    const probes = setInterval(probe, PROBE_EVERY_MS);
    signal.addEventListener('abort', () => clearInterval(probes));
    document.addEventListener('visibilitychange', probe, { signal });
  };
  void client.closed.then(({ code, message }) => {
    ended.abort();
    socket.close();
    const isRefused = code !== 'DISCONNECTED' && code !== 'DEVICE_CHANGED';
    const gone = isPaired()
      ? 'Wheelhouse cannot be reached. This page keeps trying.'
      : 'Wheelhouse is not running. Agents keep running without it.';
    useRefusal.setState(isRefused ? code : null, true);
    useReplica.setState({ offline: isRefused ? message : gone });
    if (isRefused) addEventListener('hashchange', connectOverWebSocket, { once: true });
    else setTimeout(connectOverWebSocket, RECONNECT_MS);
  });
}

export function connect(): void {
  if (!desktop) {
    // A link that differs only in its fragment loads no page.
    addEventListener('hashchange', () => pairingCode() !== null && location.reload());
    return pairingCode() === null ? connectOverWebSocket() : undefined;
  }
  const client = new KeyedClient((call) => desktop.send(call));
  const trimmer = new MemoryTrimmer(
    () => desktop.freeMemory(),
    () => performance.now(),
  );
  for (const type of ['keydown', 'wheel'])
    addEventListener(type, () => trimmer.noteInput(), { capture: true, passive: true });
  desktop.onMessage((message) => {
    client.receive(message);
    trimmer.noteMessage();
  });
  useReplica.setState({ isStarting: true });
  void Promise.all([desktop.whenStarted(), synchronise(client)])
    .then(() => Promise.all([client.call('status', {}), refreshAgents()]))
    // The shell has answered only now, with the agents that it finds or with its problem.
    .then(([{ notice }]) => useReplica.setState({ notice, isStarting: false }))
    .catch((error: unknown) => useReplica.setState({ offline: toFailure(error).message }));
}

/** Lists the agents again, since one may have been installed. */
export async function refreshAgents(host?: string): Promise<void> {
  const agents = await cockpit.at(host).call('agent.list', {});
  useReplica.setState(({ hostAgents }) => (host ? { hostAgents: { ...hostAgents, [host]: agents } } : { agents }));
}

/** Where nobody asked for it, a failure only leaves the list as it was. */
export const refreshAgentsQuietly = (host?: string): void => void refreshAgents(host).catch(() => undefined);
