import * as z from 'zod';
import { RuleId, SessionId } from '../../../../shared/contract/ids';
import type { DecidingRule, RequestDetail } from '../../../../shared/features/approvals/model';
import { describeMatch, Rule, type Judgement } from '../../../../shared/features/approvals/rule';
import { isRunning } from '../../../../shared/features/sessions/model';
import { CockpitError } from '../../../../shared/protocol/errors';
import type { Clock, ClockTimer } from '../../../foundation/clock/clock';
import { setBackSince } from '../../../foundation/clock/set-back';
import type { EventLog } from '../../../foundation/events/event-log';
import type { DataFolder } from '../../../foundation/files/data-folder';
import type { Database } from '../../../foundation/store/database';
import { Table } from '../../../foundation/store/table';
import type { PreferenceStore } from '../../preferences/preferences';
import type { SessionStore } from '../../sessions/session-store';
import type { WorktreeStore } from '../../worktrees/worktree-store';
import { judge, type Asked } from './judge';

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

/** The operator's rules. They live in the store alone, so nothing in a repository can add one. */
export class Rules {
  readonly #limits: Table<z.infer<typeof Limit>>;
  readonly #rows: Table<RuleRow>;
  readonly #expiry: ClockTimer;

  constructor(
    db: Database,
    private readonly events: EventLog,
    private readonly preferences: PreferenceStore,
    private readonly sessions: SessionStore,
    private readonly folder: DataFolder,
    private readonly worktrees: WorktreeStore,
    private readonly clock: Clock,
  ) {
    this.#expiry = clock.timer('remove expired rules', () => this.#removeLapsed());

    this.#rows = new Table(db, 'rules', RuleRow, ['agents', 'roots', 'match']);
    this.#limits = new Table(db, 'ruleLimits', Limit, ['ruleIds']);
  }

  restore(): void {
    this.#removeLapsed();
    this.events.subscribe(({ event }) => {
      if (event.type === 'rule.saved' || (event.type === 'session.saved' && !isRunning(event.session)))
        this.#removeLapsed();
    });
  }

  list(): Rule[] {
    return this.#rows.select('ORDER BY createdAt, rowid').map((row) => toRule(row, this.clock));
  }

  add(rule: Rule): Rule {
    const identityOf = ({ decision, agents, roots, match, sessionId, expiresAt }: Rule): string =>
      JSON.stringify([decision, agents, roots, match, sessionId, expiresAt]);
    return (
      this.list().find((each) => identityOf(each) === identityOf(rule)) ??
      this.events.commit((emit) => {
        emit({ type: 'rule.saved', rule }, rule.id);
        return toRule(this.#rows.insert({ ...rule, createdAtUptime: this.clock.uptime() }), this.clock);
      })
    );
  }

  remove(id: RuleId): Rule {
    const rule = this.#rows.get(id);
    if (!rule) throw new CockpitError('RULE_NOT_FOUND', `There is no rule "${id}". See: wheelhouse rule list`);
    this.events.commit((emit) => {
      this.#rows.delete(id);
      this.events.forget(id);
      emit({ type: 'rule.removed', id });
    });
    return toRule(rule, this.clock);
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
    const { agent, launch } = this.sessions.select(sessionId);
    return { detail, cwd, agent, sessionId, settingsFolders: this.settingsFolders(launch.configHome) };
  }

  settingsFolders(configHome: string): string[] {
    return [this.folder.home, configHome];
  }

  /** In a worktree of ours, a folder's rules hold for its copy. */
  rootFor(root: string, cwd: string): string {
    return this.worktrees.counterpartOf(root, cwd);
  }

  judgeBy(rules: Rule[], asked: Asked, now: number): Promise<Judgement> {
    const reach = (rule: Rule): string[] => [
      ...new Set(rule.roots.flatMap((root) => [this.rootFor(root, asked.cwd), root])),
    ];
    return judge(
      rules.map((rule) => ({ ...rule, roots: reach(rule) })),
      asked,
      now,
    );
  }

  async judge(asked: Asked): Promise<Judgement> {
    const granted = asked.sessionId === null ? null : this.grantedTo(asked.sessionId);
    const rules = this.list().filter(({ id, decision }) => decision === 'ask' || (granted?.includes(id) ?? true));
    const judgement = await this.judgeBy(rules, asked, this.clock.now());
    // Read last, so that a pause holds from the moment that it is saved.
    return this.preferences.get().rulesPaused
      ? { decision: 'ask', reason: 'The rules are paused.', ruleId: null }
      : judgement;
  }

  async allowing(detail: RequestDetail, cwd: string, sessionId: SessionId): Promise<DecidingRule | null> {
    const { decision, ruleId } = await this.judge(this.asked(detail, cwd, sessionId));
    const rule = decision === 'allow' ? this.#rows.get(ruleId ?? '') : undefined;
    return rule ? { id: rule.id, text: describeMatch(rule.match) } : null;
  }

  #removeLapsed(): void {
    const now = this.clock.now();
    for (const { id, sessionId, expiresAt } of this.list()) {
      const sessionEnded = sessionId !== null && !isRunning(this.sessions.select(sessionId));
      if (sessionEnded || (expiresAt ?? Infinity) <= now) this.remove(id);
    }
    const expiries = this.list().flatMap(({ expiresAt }) => expiresAt ?? []);
    if (expiries.length > 0) this.#expiry.start(Math.min(...expiries) - now);
  }
}
