import { spawn, type IPty } from 'node-pty';
import { incarnationOf } from '../../../main/platform/processes';
import type {
  Terminal,
  TerminalEnd,
  TerminalHost,
  TerminalIncarnation,
  TerminalSpec,
} from '../../../main/terminals/terminal';
import { StandInAgent } from './stand-in-agent';
import type { ManualTime } from './manual-time';

const nothing = () => Promise.resolve();
const noScreen = () => Promise.reject(new Error('A stand-in terminal has no screen. Use a served test.'));

/**
 * A terminal with no screen, which never runs the program that it is asked for. It holds one idle shell, so that the
 * cockpit verifies and stops a real process.
 */
export class StandInTerminal implements Terminal {
  readonly ended: Promise<TerminalEnd>;
  #isPresent = true;

  constructor(
    readonly incarnation: TerminalIncarnation,
    readonly token: string,
    readonly agent: StandInAgent,
    private readonly shell: IPty,
  ) {
    this.ended = new Promise((resolve) =>
      shell.onExit(({ exitCode, signal }) => {
        this.#isPresent = false;
        resolve({ kind: 'exited', code: signal ? 128 + signal : exitCode, screen: '' });
      }),
    );
  }

  inspect = async () => ({
    present: this.#isPresent,
    takesInput: this.#isPresent,
    shownOutside: false,
    foreground: 'sh',
    title: '',
    size: { cols: 80, rows: 24 },
    quietSince: 0,
  });

  async remove() {
    if (this.#isPresent) this.shell.kill('SIGKILL');
    await this.ended;
  }

  read = async () => '';
  folder = async () => null;
  watchState = () => () => undefined;
  unfollow = () => undefined;
  resize = nothing;
  releaseSize = nothing;
  setFocused = nothing;
  write = noScreen;
  guarded = noScreen;
  follow = noScreen;
  snapshot = noScreen;
}

/** Terminals that outlive the cockpit, as tmux's do. */
export class StandInTerminals implements TerminalHost {
  /** The latest terminal of each session. */
  readonly recovered = new Map<string, StandInTerminal>();
  /** What the agents in all of them have run, in order. */
  readonly ran: string[] = [];
  readonly #opened: Promise<StandInTerminal>[] = [];

  constructor(private readonly time: ManualTime) {}

  open(spec: TerminalSpec) {
    const opening = this.#open(spec);
    this.#opened.push(opening);
    return opening;
  }

  setColours = nothing;
  close = nothing;

  /** As a restart of the machine does. */
  async loseAll() {
    for (const opening of this.#opened.splice(0)) await (await opening).remove();
    this.recovered.clear();
  }

  async #open({ name, cwd, environment }: TerminalSpec) {
    const shell = spawn('/bin/sh', ['-c', 'echo; read line'], { cwd, env: environment });
    // Until it prints, it may still be a copy of this process.
    await new Promise((resolve) => shell.onData(resolve));
    const [root, server] = [(await incarnationOf(shell.pid))!, (await incarnationOf(process.pid))!];
    const incarnation = { root, pane: { socket: 'stand-in', id: `%${shell.pid}`, server } };
    const agent = new StandInAgent(this.time, this.ran);
    const terminal = new StandInTerminal(incarnation, environment.WHEELHOUSE_TOKEN!, agent, shell);
    this.recovered.set(name, terminal);
    return terminal;
  }
}
