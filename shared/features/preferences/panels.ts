import type { SessionId } from '../../contract/ids';

/** A layout names a session's own view (see `Session.shows`) by the session's id, and any other as `kind/id`. */
export function parsePanel(panel: string): { sessionId: SessionId; kind?: string } {
  const [, kind, sessionId = panel] = /^([a-z-]+)\/(.+)$/.exec(panel) ?? [];
  return { sessionId, kind };
}

export const sessionOf = (panel: string): SessionId => parsePanel(panel).sessionId;
