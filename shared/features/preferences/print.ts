import { fields } from '../../contract/print';
import type { Preferences } from './model';

export const showPreferences = ({ theme, launchAgent, launchMode, reapIdleMinutes, ...rest }: Preferences): string =>
  fields({
    Theme: theme,
    'Session view': rest.sessionView,
    'Launch agent': launchAgent,
    'Launch mode': launchMode,
    'Launch in a worktree': rest.launchWorktree ? 'on' : 'off',
    'Stop idle sessions': reapIdleMinutes ? `after ${reapIdleMinutes} minutes` : 'never',
    Notifications: rest.notifications ? 'on' : 'off',
    Sound: rest.sound ? 'on' : 'off',
    Muted: rest.muted.join(', ') || 'nothing',
    Rules: rest.rulesPaused ? 'paused' : 'on',
    'Terminal theme': rest.terminalTheme,
    Font: `${rest.fontFamily || 'bundled'}, ${rest.fontSize} px`,
    'Runs at once': rest.maxRuns,
    'Park waiting runs': rest.parkRunsMinutes ? `after ${rest.parkRunsMinutes} minutes` : 'never',
    'Start at login': rest.startAtLogin ? 'on' : 'off',
    Renderer: rest.renderer,
    Editor: rest.editor || 'automatic',
    'Terminal app': rest.terminalApp || 'automatic',
    'Delete archived sessions': rest.retentionDays ? `after ${rest.retentionDays} days` : 'never',
  });
