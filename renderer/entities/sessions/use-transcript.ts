import { useEffect, useState } from 'react';
import { hostOf, type SessionId } from '../../../shared/contract/ids';
import { EMPTY_TRANSCRIPT, withEntries, type Transcript } from '../../../shared/features/transcripts/fold';
import { cockpit } from '../../data';
import { attempt } from '../../ui';
import { useConnections } from '../hosts/state';

/** Follows a session's transcript for as long as it is on show. */
export function useTranscript(sessionId: SessionId): Transcript {
  const [transcript, setTranscript] = useState(EMPTY_TRANSCRIPT);
  const connections = useConnections(hostOf(sessionId));
  useEffect(() => {
    const client = cockpit;
    const view = crypto.randomUUID();
    let latest = EMPTY_TRANSCRIPT;
    const stopListening = client.listen((message) => {
      if (message.type === 'transcript' && message.view === view)
        setTranscript((latest = withEntries(latest, message.entries)));
    });
    attempt(() => client.call('transcript.open', { view, sessionId }));
    return () => {
      stopListening();
      client.notify('transcript.close', { view });
    };
  }, [sessionId, connections]);
  return transcript;
}
