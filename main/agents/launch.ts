import * as z from 'zod';
import { SessionId } from '../../shared/contract/ids';
import { Profile } from '../../shared/features/agents/model';
import { Incarnation } from '../platform/process-info';
import { Limits } from './limits';
import { Manifest } from './manifest';

/** What the agent's settings keep us from adding to it, each with the setting that does. */
const Missing = z.object({ hooks: z.string().optional(), tools: z.string().optional() });
export type Missing = z.infer<typeof Missing>;

/** How a session was started. It is stored, so that a restart or a resume finds the same settings. */
export const Launch = z.object({
  /** A built-in agent's name, or a plugin's manifest as it was then. */
  adapter: z.union([z.string(), Manifest]),
  /** The profile as it was at launch. */
  profile: Profile.nullable(),
  /** By the agent's own name for it; null passes none. */
  mode: z.string().nullable(),
  /** The conversation that the agent was told to start or resume. */
  nativeId: z.string().nullable(),
  /** That conversation has had no turn yet, so it can start again although the agent has no record of it. */
  blank: z.boolean().optional(),
  /** The conversation that a blank one is a fork of, and so must start from again. */
  forkOf: z.string().optional(),
  /** Where the agent keeps its settings and conversations. */
  configHome: z.string(),
  /** Where a server of the agent's own listens. */
  socket: z.string().nullable(),
  /** The agent's process, when the user started it: in a pane of theirs, or in a shell of ours. */
  adopted: Incarnation.nullable(),
  /** That shell's session, whose terminal it shares. */
  inShell: SessionId.optional(),
  /** The id of the session in the agent's own daemon that its terminal is attached to. */
  background: z.string().optional(),
  /** The conversation that the operator confirmed, and the candidates that they chose from. */
  confirmed: z.object({ nativeId: z.string(), among: z.array(z.string()) }).nullable(),
  /** The file that its conversation is written to, for an agent with no terminal interface. */
  transcript: z.string().optional(),
  /** The folder in which Claude Code's status line leaves its meters. */
  statusFolder: z.string().optional(),
  missing: Missing.optional(),
  limits: Limits.optional(),
  /** The file in which the guard counts its turns. */
  turnCount: z.string().optional(),
  /** Where its shell looks for programs and folders, if its own folder changes that. Rules judge by them. */
  searchPaths: z.record(z.string(), z.string()).optional(),
  /** The agent's version, if it was too old. */
  tooOld: z.string().optional(),
  /** The values that the operator has chosen for the agent's own options. */
  options: z.record(z.string(), z.string()).optional(),
});
export type Launch = z.infer<typeof Launch>;

export const isInUserTmux = ({ adopted, inShell }: Launch): boolean => adopted !== null && inShell === undefined;
