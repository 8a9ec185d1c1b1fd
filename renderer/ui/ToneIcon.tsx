import { Ban, CircleAlert, CircleCheck, CircleDashed, CircleDotDashed, CircleX } from 'lucide-react';
import type { ReactElement } from 'react';

const TONES = {
  waiting: CircleDashed,
  active: CircleDotDashed,
  attention: CircleAlert,
  good: CircleCheck,
  bad: CircleX,
  off: Ban,
};

export type Tone = keyof typeof TONES;

export function ToneIcon({ tone }: { tone: Tone }): ReactElement {
  const Icon = TONES[tone];
  return <Icon className="tone-icon" data-tone={tone} />;
}
