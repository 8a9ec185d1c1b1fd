import { ListChecks, Pause, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { globalAction, InboxNote, type Feature } from '../../app';
import { cockpit, isLimited, useReplica } from '../../data';
import { onThisMachine } from '../../entities';
import { allowAlways } from './AlwaysDialog';
import { openRules } from './RulesDialog';
import { StarterNote } from './StarterNote';
import { SuggestedRules } from './SuggestedRules';

const resumeRules = (): Promise<unknown> => cockpit.call('rule.resume', {});

function Notes(): ReactNode {
  const isPaused = useReplica((state) => state.preferences.rulesPaused);
  return (
    <>
      {isPaused && <InboxNote text={onThisMachine('Rules are paused')} action="Resume" run={resumeRules} />}
      <StarterNote />
    </>
  );
}

export const rules: Feature = {
  actions: { rules: { icon: ListChecks, run: openRules } },
  menus: {
    'inbox.header': () => [globalAction('rules')],
    'request.always': (request) => [
      request.whyAsked?.canDraft &&
        !isLimited() && { label: 'Always', icon: ListChecks, letter: 'W', run: () => allowAlways(request) },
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
  slots: { 'inbox.footer': Notes, 'history.charts': SuggestedRules },
};
