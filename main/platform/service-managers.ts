import { homedir, userInfo } from 'node:os';
import { join } from 'node:path';
import type { ServiceManager } from './contract';

const systemctl = (...args: string[]): string[] => ['systemctl', '--user', ...args];
const UNIT = 'wheelhouse.service';

const unitWord = (word: string): string => JSON.stringify(word).replace(/[%$]/g, '$&$&');

export const systemd: ServiceManager = {
  path: () => join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'systemd', 'user', UNIT),
  // Through sh, since systemd refuses a program whose path has quotes or the like.
  file: (argv) => `[Unit]
Description=Wheelhouse
StartLimitIntervalSec=0

[Service]
ExecStart=/bin/sh ${argv.map(unitWord).join(' ')}
Restart=always
RestartSec=2
# Sessions outlive the cockpit.
KillMode=process

[Install]
WantedBy=default.target
`,
  start: () => [systemctl('daemon-reload'), systemctl('enable', '--now', UNIT)],
  stop: () => [systemctl('disable', '--now', UNIT)],
  advice: 'To keep it running while you are logged out, run: loginctl enable-linger',
};

const LABEL = 'app.wheelhouse.serve';
const domain = (): string => `gui/${userInfo().uid}`;
const xmlText = (text: string): string => text.replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);

export const launchd: ServiceManager = {
  path: () => join(homedir(), 'Library', 'LaunchAgents', `${LABEL}.plist`),
  file: (argv) => `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>Label</key><string>${LABEL}</string>
  <key>ProgramArguments</key><array>${argv.map((word) => `<string>${xmlText(word)}</string>`).join('')}</array>
  <key>KeepAlive</key><true/>
  <key>ThrottleInterval</key><integer>2</integer>
  <!-- Sessions outlive the cockpit, and are not to be throttled as background work. -->
  <key>AbandonProcessGroup</key><true/>
  <key>ProcessType</key><string>Interactive</string>
</dict>
</plist>
`,
  start: () => [['launchctl', 'bootstrap', domain(), launchd.path()]],
  stop: () => [['launchctl', 'bootout', `${domain()}/${LABEL}`]],
  advice: 'It runs while you are logged in.',
};
