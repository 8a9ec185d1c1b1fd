import type { ComponentType, ReactElement } from 'react';
import type { Approval } from '../../../shared/features/approvals/model';
import type { Rule } from '../../../shared/features/approvals/rule';
import type { Host } from '../../../shared/features/hosts/model';
import type { InboxItem, InboxKind, Outcome } from '../../../shared/features/inbox/model';
import type { ActionId } from '../../../shared/features/preferences/actions';
import type { Session } from '../../../shared/features/sessions/model';
import type { Workspace } from '../../../shared/features/workspaces/model';
import type { Worktree } from '../../../shared/features/worktrees/model';
import type { PageLink } from '../../data';
import type { Reviewed } from '../../entities';
import type { Action, Work } from '../../ui';

/** The places where features add components, each with the props that it passes. */
export interface Slots {
  /** Mounted once in the desktop layout, for overlays and effects. */
  desktop: object;
  rail: object;
  'rail.notices': object;
  /** Scrolls with the cards, below them. */
  'inbox.end': object;
  'inbox.footer': object;
  welcome: object;
  'agents.footer': { workspace: Workspace };
  'panel.buttons': { panel: string; session: Session };
  'panel.notices': { session: Session };
  /** Buttons in the notice of what a session cannot do. */
  'session.limited': { session: Session };
  /** Buttons in the notice of a session that has ended. */
  'session.ended': { session: Session };
  /** A last line in the rail's row of a session that works in a worktree. */
  'session.worktree': { session: Session };
  composer: { session: Session };
  /** Between a conversation and its message box. */
  'conversation.end': { session: Session };
  'composer.status': { session: Session };
  /** In the bar of a worktree's changes. `button` shows a failure there, and reads the changes again afterwards. */
  'changes.landing': { worktree: Worktree; reviewed: Reviewed; button: Work['button'] };
  /** After a worktree's figures, in the rail and the Worktrees tab. In the rail it is inside a button. */
  'worktree.badges': { worktree: Worktree };
  'worktree.buttons': { worktree: Worktree };
  'history.charts': { host?: string; reopen: () => unknown };
}

/** The menus and toolbars to which features add actions, each with its subject. */
export interface Menus {
  palette: null;
  /** Listed in the palette after the focused session's menu. */
  'palette.session': Session;
  'rail.header': null;
  'rail.footer': null;
  'inbox.header': null;
  split: null;
  session: Session;
  /** Replaces `session` for the terminal of a background job. */
  job: Session;
  workspace: Workspace;
  worktree: Worktree;
  host: Host;
  /** The button between Allow and Deny. */
  'request.always': Approval;
  /** Lists the requests that a rule has allowed. */
  'rule.allowed': Rule;
  /** The next steps on its card. */
  outcome: Outcome;
}

/** Items follow the order of the feature list, unless `place` moves one to an end. */
export type MenuItem = Action & { place?: 'first' | 'last' };

/** What a global action does. Its label and default key are in `shared`, since the native menus need them too. */
export interface GlobalAction extends Pick<Action, 'icon' | 'run' | 'keywords'> {
  /** False leaves it out of the palette's list of global actions. */
  isListed?: () => boolean;
}

export interface Page {
  name: string;
  /** Shown on a phone's tab. */
  title: (params: object) => string;
  render: (params: object) => ReactElement;
}

export interface PanelProps {
  /** The panel's id in the layout. */
  panel: string;
  session: Session;
  /** While this is true, the view is to take the keyboard and call `clearFocusRequest`. */
  wantsFocus: boolean;
}

export interface PanelKind {
  View: ComponentType<PanelProps>;
  /** Keeps the view mounted when its panel switches to another session. */
  isReused?: boolean;
}

export interface CardProps {
  item: InboxItem;
  /** False while a card that was dealt with keeps its place. */
  waiting: boolean;
}

export interface CardKind {
  Card: ComponentType<CardProps>;
  /** Offered when the card fails to draw. */
  deny?: (item: InboxItem) => Promise<unknown>;
}

export interface WorkspaceTab {
  label: string;
  View: ComponentType<{ workspace: Workspace }>;
}

/** A dialog that a tab opens replaces the settings, and `reopen` brings them back. */
export interface SettingsProps {
  reopen: () => unknown;
}

/** All that a feature adds to the window. */
export interface Feature {
  pages?: Page[];
  panels?: Record<string, PanelKind>;
  cards?: Partial<Record<InboxKind, CardKind>>;
  actions?: Partial<Record<ActionId, GlobalAction>>;
  /** Falsy items are left out. */
  menus?: { [Name in keyof Menus]?: (subject: Menus[Name]) => (MenuItem | false | null | undefined)[] };
  slots?: { [Name in keyof Slots]?: ComponentType<Slots[Name]> };
  workspaceTabs?: Record<string, WorkspaceTab>;
  /** Tabs of the settings, by label. */
  settings?: Record<string, ComponentType<SettingsProps>>;
  /** Runs on each connection, and may return its clean-up. */
  start?: () => void | (() => void);
}

export function page<Params extends object>(
  { name }: PageLink<Params>,
  title: string | ((params: Params) => string),
  render: (params: Params) => ReactElement,
): Page {
  // Only the link makes routes with this name, so their params have this type.
  return { name, title: typeof title === 'string' ? () => title : title, render } as Page;
}
