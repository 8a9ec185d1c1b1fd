import * as z from 'zod';
import { RuleId, SessionId } from '../../../../shared/contract/ids';
import type { DecidingRule, RequestDetail, WhyAsked } from '../../../../shared/features/approvals/model';
import { describeMatch, Rule, type Judgement } from '../../../../shared/features/approvals/rule';
import { isRunning } from '../../../../shared/features/sessions/model';
import { CockpitError } from '../../../../shared/protocol/errors';
import type { CockpitEvent } from '../../../../shared/protocol/events';
import type { AgentRegistry } from '../../../agents/registry';
import type { Clock, ClockTimer } from '../../../foundation/clock/clock';
import { setBackSince } from '../../../foundation/clock/set-back';
import type { EventLog } from '../../../foundation/events/event-log';
import type { DataFolder } from '../../../foundation/files/data-folder';
import type { Database } from '../../../foundation/store/database';
import { Table } from '../../../foundation/store/table';
import type { PreferenceStore } from '../../preferences/preferences';
import type { SessionStore } from '../../sessions/session-store';
import type { Workspaces } from '../../workspaces/workspaces';
import type { WorktreeStore } from '../../worktrees/worktree-store';
import type { ApprovalRow } from '../approval-row';
import type { Asked } from './acts';
import { ask, judge } from './judge';

const RuleRow = Rule.extend({ createdAtUptime: z.number().nullable() });
const Limit = z.object({ id: SessionId, ruleIds: z.array(RuleId) });
type RuleRow = z.infer<typeof RuleRow>;

/** Its expiry moves back with the clock, so that it lasts as long as was asked. */
function toRule({ createdAtUptime, ...rule }: RuleRow, clock: Clock): Rule {
  if (rule.expiresAt === null) return rule;
  return {
    ...rule,
    expiresAt: Math.max(0, rule.expiresAt - setBackSince(rule.createdAt, createdAtUptime, clock.now(), clock.uptime())),
  };
}

interface Context {
  db: Database;
  events: EventLog;
  clock: Clock;
  folder: DataFolder;
  agents: AgentRegistry;
  preferences: PreferenceStore;
  sessions: SessionStore;
  workspaces: Workspaces;
  worktrees: WorktreeStore;
}

/** The rules that allow a request, if any, and what its card says should it be shown all the same. */
export interface RulesAnswer {
  rules: DecidingRule[];
  whyAsked: WhyAsked;
}

/** A pause is a preference. */
export const mayChangeRules = ({ type }: CockpitEvent): boolean =>
  type === 'rule.saved' || type === 'rule.removed' || type === 'preferences.saved';

/** The operator's rules. They live in the store alone, so nothing in a repository can add one. */
export class Rules {
  readonly #limits: Table<z.infer<typeof Limit>>;
  readonly #rows: Table<RuleRow>;
  readonly #expiry: ClockTimer;

  constructor(private readonly context: Context) {
    const { db, clock } = context;
    this.#expiry = clock.timer('remove expired rules', () => this.#removeLapsed());

    this.#rows = new Table(db, 'rules', RuleRow, ['agents', 'roots', 'match']);
    this.#limits = new Table(db, 'ruleLimits', Limit, ['ruleIds']);
  }

  restore(): void {
    this.#removeLapsed();
    this.context.events.subscribe(({ event }) => {
      if (event.type === 'rule.saved' || (event.type === 'session.saved' && !isRunning(event.session)))
        this.#removeLapsed();
    });
  }

  list(): Rule[] {
    return this.#rows.select('ORDER BY createdAt, rowid').map((row) => toRule(row, this.context.clock));
  }

  add(rule: Rule): Rule {
    const identityOf = ({ decision, agents, roots, match, sessionId, expiresAt }: Rule): string =>
      JSON.stringify([decision, agents, roots, match, sessionId, expiresAt]);
    return (
      this.list().find((each) => identityOf(each) === identityOf(rule)) ??
      this.context.events.commit((emit) => {
        emit({ type: 'rule.saved', rule }, rule.id);
        return toRule(this.#rows.insert({ ...rule, createdAtUptime: this.context.clock.uptime() }), this.context.clock);
      })
    );
  }

  remove(id: RuleId): Rule {
    const rule = this.#rows.get(id);
    if (!rule) throw new CockpitError('RULE_NOT_FOUND', `There is no rule "${id}". See: wheelhouse rule list`);
    this.context.events.commit((emit) => {
      this.#rows.delete(id);
      this.context.events.forget(id);
      emit({ type: 'rule.removed', id });
    });
    return toRule(rule, this.context.clock);
  }

  limit(sessionId: SessionId, ruleIds: RuleId[]): void {
    this.#limits.insert({ id: sessionId, ruleIds });
  }

  /** The only rules that may allow something for a session; null for all. */
  grantedTo(sessionId: SessionId): RuleId[] | null {
    return this.#limits.get(sessionId)?.ruleIds ?? null;
  }

  /** A session's request as the rules see it. */
  asked(detail: RequestDetail, cwd: string, sessionId: SessionId): Asked {
    const { agent, launch, cwd: start } = this.context.sessions.select(sessionId);
    return {
      ...{ detail, cwd, root: this.rootOf(start), agent, sessionId },
      settingsFolders: this.settingsFolders(launch.configHome),
      environment: { ...this.context.agents.environmentFor(launch), ...launch.searchPaths },
    };
  }

  /** The workspace that a folder is in, or its copy if that is a worktree; else the folder itself. */
  rootOf(cwd: string): string {
    return this.rootFor(this.context.workspaces.containing(cwd)?.path ?? cwd, cwd);
  }

  settingsFolders(configHome: string): string[] {
    return [this.context.folder.home, configHome];
  }

  /** In a worktree of ours, a folder's rules hold for its copy. */
  rootFor(root: string, cwd: string): string {
    return this.context.worktrees.counterpartOf(root, cwd);
  }

  judgeBy(rules: Rule[], asked: Asked, now: number): Promise<Judgement> {
    const copies = new Map<string, string>();
    const copyOf = (folder: string): string => {
      const copy = copies.get(folder) ?? this.rootFor(folder, asked.cwd);
      copies.set(folder, copy);
      return copy;
    };
    const here = rules.flatMap((given): Rule[] => {
      const rule = { ...given, roots: [...new Set(given.roots.flatMap((root) => [copyOf(root), root]))] };
      const { decision, match } = rule;
      // An exception for a folder of the workspace also holds for its copy.
      if (decision === 'allow' || match.kind !== 'read') return [rule];
      return [rule, { ...rule, match: { ...match, folder: copyOf(match.folder) } }];
    });
    return judge(here, asked, now);
  }

  async judge(asked: Asked): Promise<Judgement> {
    const granted = asked.sessionId === null ? null : this.grantedTo(asked.sessionId);
    const rules = this.list().filter(({ id, decision }) => decision === 'ask' || (granted?.includes(id) ?? true));
    const judgement = await this.judgeBy(rules, asked, this.context.clock.now());
    // Read last, so that a pause holds from the moment that it is saved.
    return this.context.preferences.get().rulesPaused ? ask('The rules are paused') : judgement;
  }

  async answer(
    { detail, cwd, sessionId }: Pick<ApprovalRow, 'detail' | 'cwd' | 'sessionId'>,
    isProven: boolean,
  ): Promise<RulesAnswer> {
    const asks = (reason: string, canDraft = false): RulesAnswer => ({ rules: [], whyAsked: { reason, canDraft } });
    if (!isProven) return asks('Rules do not apply, since the agent’s identity was not verified.');
    const { decision, reason, ruleIds, drafts } = await this.judge(this.asked(detail, cwd, sessionId));
    // A run is held to the rules that it was given, so a new one would not help.
    if (decision === 'ask') return asks(reason, drafts.length > 0 && this.grantedTo(sessionId) === null);
    const rules = ruleIds.flatMap((id) => this.#rows.get(id) ?? []);
    if (rules.length < ruleIds.length) return asks('A rule for it was just removed.');
    return {
      ...asks('The rules cover this now.'),
      rules: rules.map(({ id, match }) => ({ id, text: describeMatch(match) })),
    };
  }

  #removeLapsed(): void {
    const now = this.context.clock.now();
    for (const { id, sessionId, expiresAt } of this.list()) {
      const sessionEnded = sessionId !== null && !isRunning(this.context.sessions.select(sessionId));
      if (sessionEnded || (expiresAt ?? Infinity) <= now) this.remove(id);
    }
    const expiries = this.list().flatMap(({ expiresAt }) => expiresAt ?? []);
    if (expiries.length > 0) this.#expiry.start(Math.min(...expiries) - now);
  }
}
