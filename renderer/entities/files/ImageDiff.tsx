import type { ReactElement } from 'react';
import type { SessionId } from '../../../shared/contract/ids';
import type { ChangedFile } from '../../../shared/features/worktrees/model';
import { useCommand } from '../../data';

const SUBTYPES = new Map([
  ...['png', 'gif', 'webp', 'avif', 'bmp', 'jpeg'].map((name) => [name, name] as const),
  ['jpg', 'jpeg'],
  ['ico', 'x-icon'],
  // In an img element its scripts do not run, and it loads nothing.
  ['svg', 'svg+xml'],
]);

export const imageTypeOf = (path: string): string | undefined =>
  SUBTYPES.get(path.split('.').at(-1)?.toLowerCase() ?? '');

function Side({
  label,
  session,
  blob,
  path,
}: {
  label: string;
  session: SessionId;
  blob: string;
  path: string;
}): ReactElement {
  const { data, isPending } = useCommand('changes.content', { session, blob });
  return (
    <figure>
      <figcaption>{label}</figcaption>
      {data?.base64 ? (
        <img src={`data:image/${imageTypeOf(path)};base64,${data.base64}`} alt={`${label}: ${path}`} />
      ) : (
        <p className="muted">{isPending ? 'Loading…' : 'It cannot be shown.'}</p>
      )}
    </figure>
  );
}

export function ImageDiff({
  file: { path, blobs },
  sessionId,
}: {
  file: ChangedFile;
  sessionId: SessionId;
}): ReactElement {
  return (
    <div className="image-diff">
      {blobs?.before && <Side label="Before" session={sessionId} blob={blobs.before} path={path} />}
      {blobs?.after && <Side label="After" session={sessionId} blob={blobs.after} path={path} />}
    </div>
  );
}
