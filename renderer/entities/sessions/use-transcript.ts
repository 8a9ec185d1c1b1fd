import { useEffect, useRef, useState } from 'react';
import { hostOf } from '../../../shared/lib/host-ids';
import { useConnections } from '../hosts/state';
import { NOT_LOADED, TranscriptFeed, type TranscriptState } from './transcript-feed';

export type Transcript = TranscriptState & { load: (way: 'earlier' | 'later') => void };

/** Follows a session's transcript, or a subagent's, for as long as it is on show. */
export function useTranscript(session: string, thread?: string, at?: number): Transcript {
  const [state, setState] = useState(NOT_LOADED);
  const feed = useRef<TranscriptFeed>(null);
  const connections = useConnections(hostOf(session));
  useEffect(() => {
    const opened = (feed.current = new TranscriptFeed({ session, thread }, at, setState));
    return () => opened.close();
  }, [session, thread, at, connections]);
  return { ...state, load: (way) => (way === 'earlier' ? feed.current?.loadEarlier() : feed.current?.loadLater()) };
}
