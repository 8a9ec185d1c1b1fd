import { GraduationCap, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { useReplica } from '../../data';
import { IconButton, useWork } from '../../ui';
import { declineGuide, startGuide } from './store';
import './guide.css';

export function GuideOffer(): ReactElement | null {
  const offered = useReplica((state) => state.preferences.guide);
  const { busy, failure, run } = useWork();
  if (!offered) return null;
  return (
    <section className="guide-offer" aria-label="Guide">
      <GraduationCap />
      <div>
        <h2>New here? It takes a minute</h2>
        <p className="muted">Answer a practice agent’s request. No account needed.</p>
        {failure}
      </div>
      <button className="button" aria-disabled={busy} onClick={() => run(startGuide)}>
        {busy ? 'Starting…' : 'Try it'}
      </button>
      <IconButton label="Dismiss the guide" icon={X} run={declineGuide} />
    </section>
  );
}
