import { resolve } from 'node:path';
import type { Decision, RequestDetail } from '../../../shared/features/approvals/model';
import { sha256 } from '../../foundation/crypto/secrets';
import { expandHome } from '../../foundation/files/files';
import { describeRequest } from '../hooks/request-detail';
import { keyChannel } from '../key-channel';
import { comparable } from '../paste-turn';
import type { AgentRequest } from '../requests';
import type { WatchedSession } from '../watcher';
import { followCalls } from './follow-calls';
import { permissionDialog, type PermissionDialog } from './screen';
import type { SessionFile } from './session-file';
import type { OpenCall } from './tool-calls';

/** The options that answer once and change nothing else. Their numbers differ from dialog to dialog. */
const ONE_TIME_LABELS = { allow: 'Yes', deny: 'No' };

function agrees({ name, input }: OpenCall, { heading, subject, caption }: PermissionDialog, cwd: string): boolean {
  const { command, file_path: path } = input;
  if (name === 'Bash')
    return heading === 'Bash command' && typeof command === 'string' && comparable(subject) === comparable(command);
  if (typeof path !== 'string') return false;
  if (name === 'Read') return heading === 'Read file' && comparable(subject) === comparable(`Read(${path})`);
  const headings = name === 'Edit' ? ['Edit file'] : name === 'Write' ? ['Create file', 'Overwrite file'] : [];
  return headings.includes(heading) && comparable(resolve(cwd, expandHome(caption))) === comparable(resolve(cwd, path));
}

/** The one pending call that the dialog on screen is about, if the two agree and it can be answered by a key. */
export function callOnScreen(
  calls: OpenCall[],
  screen: string,
  cwd: string,
): { call: OpenCall; keys: Record<Decision, string> } | null {
  const dialog = permissionDialog(screen);
  const [call, ...others] = dialog ? calls.filter((each) => agrees(each, dialog, cwd)) : [];
  const [allow, deny] = [dialog?.keys.get(ONE_TIME_LABELS.allow), dialog?.keys.get(ONE_TIME_LABELS.deny)];
  return call && others.length === 0 && allow && deny ? { call, keys: { allow, deny } } : null;
}

/** Makes a card of the dialog of a Claude Code that has no hook of ours. It is answered with one key. */
export async function askByKey(
  session: WatchedSession,
  transcript: string,
  readFile: () => Promise<SessionFile | null>,
): Promise<void> {
  const readCalls = followCalls(transcript);
  async function look(): Promise<(NonNullable<ReturnType<typeof callOnScreen>> & { file: SessionFile }) | null> {
    const [file, calls] = await Promise.all([readFile(), readCalls()]);
    const shown = callOnScreen(calls.open(), await session.terminal.read(), file?.cwd ?? '');
    return shown && file?.status === 'waiting' ? { ...shown, file } : null;
  }

  const first = await look();
  const { binding } = session;
  if (!first || !binding) return;
  const { call, file } = first;

  const request: AgentRequest = {
    id: sha256(JSON.stringify([binding.process, session.startedAt, call.id])).slice(0, 32),
    channel: 'keys',
    askedAt: file.statusUpdatedAt,
    asker: binding.process,
    tool: call.name,
    input: call.input,
    cwd: file.cwd,
    subagent: null,
    callId: call.id,
    transcript,
    takes: [],
    grants: [],
  };
  const redescribe = (): Promise<RequestDetail> => describeRequest(request, file.cwd);
  session.ask({
    request,
    detail: await redescribe(),
    redescribe,
    channel: keyChannel(session, 'request', async () => {
      const now = await look();
      return now?.call.id === call.id ? now.keys : null;
    }),
  });
}
