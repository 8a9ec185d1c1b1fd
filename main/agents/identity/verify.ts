import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import type { Evidence, Identity } from '../../../shared/features/sessions/model';
import { platform } from '../../platform/platform';
import { Incarnation, type ProcessInfo } from '../../platform/process-info';
import { pathToRoot } from '../../platform/processes';
import type { Unsupported } from '../../platform/unsupported';

/** Which process holds which of the agent's conversations, and what says so. */
export const Binding = z.object({
  process: Incarnation,
  args: z.array(z.string()),
  nativeId: z.string(),
  source: z.string(),
});
export type Binding = z.infer<typeof Binding>;

export interface AgentProcess extends ProcessInfo {
  args: string[];
}

/** What an agent's own traces say about the conversation that a process holds. */
export type Claim =
  | {
      outcome: 'verified';
      nativeId: string;
      source: string;
      /** What was found, in plain words. */
      text: string;
      /** The source would also show a switch of conversation, so it outranks the arguments. */
      followsSwitches: boolean;
    }
  | { outcome: 'ambiguous' | 'unconfirmed' | 'unavailable'; text: string; candidates?: Identity['candidates'] };

export const unavailable = ({ reason }: Unsupported): Claim => ({ outcome: 'unavailable', text: reason });

export interface IdentitySource {
  /** The agent's process in a terminal that has no binding yet. */
  findProcess(): Promise<Incarnation | null>;
  readClaim(agent: AgentProcess): Promise<Claim>;
  /** The conversation that a command line names, if any. */
  idInArguments(args: string[]): string | null;
}

export interface Subject {
  /** The terminal's first process. */
  root: Incarnation;
  /** Says in plain words which terminal it still is; null when it is gone. */
  checkTerminal(): Promise<string | null>;
  binding: Binding | null;
}

export interface Finding {
  identity: Identity;
  evidence: Evidence[];
  /** Set when it is verified. */
  binding: Binding | null;
}

export function notVerified(outcome: Identity['outcome'], reason: string, nativeId: string | null = null): Identity {
  return { outcome, nativeId, source: null, reason, candidates: [] };
}

type OwnedProcess = AgentProcess & { isOurs: boolean };

export async function withArguments(info: ProcessInfo): Promise<AgentProcess> {
  return { ...info, args: await platform.processes.argumentsOf(info.pid) };
}

/** Null unless that very process runs beneath the root. */
async function readAgent({ pid, start }: Incarnation, root: Incarnation): Promise<OwnedProcess | null> {
  const { processes } = platform;
  const [path, args, isOurs] = await Promise.all([
    pathToRoot(pid, root),
    processes.argumentsOf(pid),
    processes.isOurs(pid),
  ]);
  return path?.[0]?.start === start && isOurs !== null ? { ...path[0], args, isOurs } : null;
}

const TERMINAL_GONE = 'Its terminal is gone.';
const KEYBOARD_UNKNOWN =
  'Windows does not say which program has the keyboard. No shell stands behind the agent that could take it.';

const check = (holds: boolean, yes: string, no: string): Evidence => ({ holds, text: holds ? yes : no });

function processEvidence(agent: OwnedProcess, binding: Binding | null): Evidence[] {
  const running = {
    holds: true,
    text: `Process ${agent.pid} runs in it, with the start time that it had when first seen.`,
  };
  const keyboard = check(
    agent.group === agent.foregroundGroup,
    'It has the terminal’s keyboard.',
    'Another program has the terminal’s keyboard.',
  );
  return [
    running,
    check(agent.isOurs, 'It belongs to you.', 'It belongs to another user.'),
    platform.processes.hasGroups ? keyboard : { holds: null, text: KEYBOARD_UNKNOWN },
    check(
      !binding || isDeepStrictEqual(agent.args, binding.args),
      'Its arguments are unchanged.',
      'Its arguments have changed, so it may be another program now.',
    ),
  ];
}

/** Proves which conversation a terminal holds. */
export async function verifyIdentity(subject: Subject, source: IdentitySource): Promise<Finding> {
  // Side by side, since an agent may be waiting. A terminal that is gone explains any failure of the rest.
  const checks = [subject.checkTerminal(), verifyProcess(subject, source)] as const;
  await Promise.allSettled(checks);
  const terminal = await checks[0];
  if (terminal === null) {
    const identity = notVerified('process_changed', TERMINAL_GONE, subject.binding?.nativeId);
    return { identity, evidence: [{ holds: false, text: TERMINAL_GONE }], binding: null };
  }
  const finding = await checks[1];
  return { ...finding, evidence: [{ holds: true, text: terminal }, ...finding.evidence] };
}

/** The process is read before and after the evidence is collected. */
async function verifyProcess({ root, binding: bound }: Subject, source: IdentitySource): Promise<Finding> {
  const evidence: Evidence[] = [];
  function refuse(outcome: Identity['outcome'], text: string, candidates: Identity['candidates'] = []): Finding {
    if (evidence.at(-1)?.text !== text) evidence.push({ holds: outcome === 'unavailable' ? null : false, text });
    return { identity: { ...notVerified(outcome, text, bound?.nativeId), candidates }, evidence, binding: null };
  }

  const found = bound?.process ?? (await source.findProcess());
  if (!found) return refuse('unconfirmed', 'The agent has not shown which conversation it holds yet.');
  const agent = await readAgent(found, root);
  if (!agent) return refuse('process_changed', `Process ${found.pid} no longer runs in this terminal.`);
  for (const item of processEvidence(agent, bound)) {
    evidence.push(item);
    if (item.holds === false) return refuse('process_changed', item.text);
  }

  const claim = await source.readClaim(agent);
  if (!isDeepStrictEqual(await readAgent(found, root), agent)) {
    return refuse('process_changed', 'The process changed while the evidence was being read.');
  }
  if (claim.outcome !== 'verified') return refuse(claim.outcome, claim.text, claim.candidates);
  const { nativeId } = claim;
  evidence.push({ holds: true, text: claim.text });

  const named = source.idInArguments(agent.args);
  if (named === nativeId) {
    evidence.push({ holds: true, text: 'Its arguments name the same conversation.' });
  } else if (named !== null) {
    if (!claim.followsSwitches) return refuse('conflict', `Its arguments name another conversation, ${named}.`);
    evidence.push({
      holds: true,
      text: `It started on ${named}, and its own record shows that it has switched since.`,
    });
  }

  const binding = { process: { pid: agent.pid, start: agent.start }, args: agent.args, nativeId, source: claim.source };
  const identity: Identity = { outcome: 'verified', nativeId, source: claim.source, reason: null, candidates: [] };
  return { identity, evidence, binding };
}
