import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { shellQuote } from '../../main/platform/run';
import { CLI, createSandbox, type Sandbox } from './sandbox';

const SSHD = '/usr/sbin/sshd';

function makeKey(path: string, passphrase = '') {
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', passphrase, '-C', 'test', '-f', path]);
  return readFileSync(`${path}.pub`, 'utf8');
}

async function listen(onSocket: (socket: Socket) => void, options = {}) {
  const server = createServer({ noDelay: true, ...options }, onSocket);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { server, port: (server.address() as AddressInfo).port };
}

/** A stretch of network in front of a port, which can hold bytes back in either direction, or be cut. */
async function startWire(target: number) {
  const pairs = new Set<{ client: Socket; host: Socket }>();
  let isUp = true;
  const { server, port } = await listen((client) => {
    if (!isUp) return void client.resetAndDestroy();
    const pair = { client, host: connect({ port: target, host: '127.0.0.1', noDelay: true }) };
    pairs.add(pair);
    client.pipe(pair.host).pipe(client);
    for (const socket of [client, pair.host]) socket.on('error', () => undefined);
    client.on('close', () => pairs.delete(pair) && pair.host.destroy());
  });
  const cut = () => pairs.forEach(({ client }) => client.destroy());
  return {
    port,
    cut,
    /** What the host says no longer arrives. */
    loseReplies: () => pairs.forEach(({ client, host }) => host.unpipe(client).resume()),
    /** Keeps what is sent from the host. `late` then cuts only the sender off, and gives the way to deliver it. */
    holdCalls() {
      const held = [...pairs].map((pair) => ({ ...pair, bytes: [] as Buffer[] }));
      for (const { client, host, bytes } of held) {
        client.unpipe(host);
        client.on('data', (chunk) => bytes.push(chunk)).resume();
      }
      return {
        size: () => held.flatMap(({ bytes }) => bytes).reduce((sum, { length }) => sum + length, 0),
        late() {
          pairs.clear();
          for (const { client, host } of held) {
            host.unpipe(client).resume();
            client.destroy();
          }
          return () =>
            Promise.all(
              held.map(
                ({ host, bytes }) =>
                  host.closed || new Promise((closed) => host.end(Buffer.concat(bytes)).once('close', closed)),
              ),
            );
        },
      };
    },
    down() {
      isUp = false;
      cut();
    },
    up: () => void (isUp = true),
    close() {
      cut();
      server.close();
    },
  };
}

/** ssh finds its config by the account and not by HOME, so the `ssh` on the sandbox's PATH names the sandbox's. */
function sshFolderOf({ home }: Sandbox) {
  const folder = join(home, '.ssh');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  appendFileSync(join(folder, 'config'), '');
  const ssh = `#!/bin/sh\nexec /usr/bin/ssh -F ${shellQuote(join(folder, 'config'))} "$@"\n`;
  writeFileSync(join(home, 'tools/ssh'), ssh, { mode: 0o755 });
  return folder;
}

interface HostOptions {
  /** Protects the desktop's key. */
  passphrase?: string;
  /** False leaves its key out of the desktop's known hosts. */
  known?: boolean;
  /** Runs at each login, before the command. */
  loginScript?: string;
  /** What `wheelhouse` is there, as a shell script; null for none. */
  program?: string | null;
  /** ssh goes straight to sshd, and not through the wire. */
  direct?: boolean;
}

/** Another machine: a sandbox behind a real sshd on loopback, with its own keys and config, under `name` in the desktop's SSH config. */
export async function startHost(desktop: Sandbox, name: string, options: HostOptions = {}) {
  const { passphrase, known = true, loginScript = '', direct = false } = options;
  const { program = `exec ${shellQuote(process.execPath)} ${shellQuote(CLI)} "$@"` } = options;
  const sandbox = await createSandbox();
  const [here, there] = [sshFolderOf(desktop), sshFolderOf(sandbox)];
  const hostKey = makeKey(join(there, 'host'));
  writeFileSync(join(there, 'authorized'), makeKey(join(here, name), passphrase));
  mkdirSync(join(sandbox.home, 'bin'));
  if (program !== null) writeFileSync(join(sandbox.home, 'bin/wheelhouse'), `#!/bin/sh\n${program}\n`, { mode: 0o755 });

  // sshd would give the real account's home and variables.
  const variables = Object.entries({ ...sandbox.env, PATH: `${sandbox.home}/bin:${sandbox.env.PATH}` });
  const clean = `env -i TERM="$TERM" ${variables.map(([key, value]) => shellQuote(`${key}=${value}`)).join(' ')}`;
  const login = `cd ${shellQuote(sandbox.home)}\n${loginScript}\nexec ${clean} /bin/sh -c "\${SSH_ORIGINAL_COMMAND:-bash -l}"\n`;
  writeFileSync(join(there, 'login'), login);
  const settings = [
    ...[`HostKey ${there}/host`, `AuthorizedKeysFile ${there}/authorized`, `ForceCommand /bin/sh ${there}/login`],
    ...[`SetEnv HOME=${sandbox.home}`, 'PermitUserRC no', 'PrintMotd no', 'PrintLastLog no', 'StrictModes no'],
    ...['UsePAM no', 'PasswordAuthentication no', 'KbdInteractiveAuthentication no', 'PidFile none'],
  ];
  writeFileSync(join(there, 'sshd_config'), settings.join('\n'));
  if (process.getuid?.() === 0) mkdirSync('/run/sshd', { recursive: true });

  // Started for each connection as by inetd, so that no free port has to be guessed.
  const sshd = await listen(
    (socket) => {
      const args = ['-i', '-f', join(there, 'sshd_config'), '-E', join(there, 'sshd.log')];
      spawn(SSHD, args, { stdio: [socket, socket, 'ignore'], env: { TEST_SANDBOX: sandbox.home } });
      socket.destroy();
    },
    { pauseOnConnect: true },
  );
  const wire = await startWire(sshd.port);
  const entry = [
    ...[`Host ${name}`, 'HostName 127.0.0.1', `Port ${direct ? sshd.port : wire.port}`, `User ${userInfo().username}`],
    ...[`IdentityFile ${here}/${name}`, 'IdentitiesOnly yes', 'IdentityAgent none', `HostKeyAlias ${name}`],
    ...[`UserKnownHostsFile ${here}/known_hosts`, 'GlobalKnownHostsFile /dev/null', 'UpdateHostKeys no'],
  ];
  appendFileSync(join(here, 'config'), `${entry.join('\n  ')}\n`);
  if (known) appendFileSync(join(here, 'known_hosts'), `${name} ${hostKey}`);

  return {
    name,
    sandbox,
    wire,
    project: sandbox.folder(),
    changeKey() {
      execFileSync('rm', [join(there, 'host'), join(there, 'host.pub')]);
      makeKey(join(there, 'host'));
    },
    async dispose() {
      wire.close();
      sshd.server.close();
      await sandbox.dispose();
    },
  };
}

export type TestHost = Awaited<ReturnType<typeof startHost>>;
