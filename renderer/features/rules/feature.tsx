import { ListChecks, Pause, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { globalAction, InboxNote, type Feature } from '../../app';
import { cockpit, isLimited, useReplica } from '../../data';
import { onThisMachine } from '../../entities';
import { RepeatedRequests } from './RepeatedRequests';
import { draftRule } from './RuleDialog';
import { openRules } from './RulesDialog';
const resumeRules = (): Promise<unknown> => cockpit.call('rule.resume', {});

function PausedNote(): ReactNode {
  const isPaused = useReplica((state) => state.preferences.rulesPaused);
  return isPaused && <InboxNote text={onThisMachine('Rules are paused')} action="Resume" run={resumeRules} />;
}

export const rules: Feature = {
  actions: { rules: { icon: ListChecks, run: openRules } },
  menus: {
    'inbox.header': () => [globalAction('rules')],
    request: ({ id, detail: { kind } }) => [
      (kind === 'command' || kind === 'edit') &&
        !isLimited() && { label: 'Always allow this…', icon: ListChecks, letter: 'W', run: () => draftRule(id) },
    ],
    palette: () => [
      useReplica.getState().preferences.rulesPaused
        ? { label: 'Resume the rules', icon: Play, place: 'last', run: resumeRules }
        : {
            label: onThisMachine('Pause all rules'),
            icon: Pause,
            place: 'last',
            run: () => cockpit.call('rule.pause', {}),
          },
    ],
  },
  slots: { 'inbox.footer': PausedNote, 'history.charts': RepeatedRequests },
};
