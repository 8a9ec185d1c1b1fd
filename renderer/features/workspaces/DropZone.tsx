import { FolderInput } from 'lucide-react';
import { useEffect, useState, type ReactElement } from 'react';
import { desktop } from '../../data';
import { addPaths, pickFolders } from '../../entities';
import { attempt, EmptyState } from '../../ui';
import './workspaces.css';

const carriesFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes('Files') ?? false;

/** Takes folders dropped anywhere on the window. */
export function DropZone(): ReactElement | null {
  const [hovering, setHovering] = useState<'window' | 'terminal' | null>(null);

  useEffect(() => {
    const listening = new AbortController();
    const on = (type: 'dragover' | 'dragleave' | 'drop', handle: (event: DragEvent) => void): void => {
      const onFiles = (event: DragEvent): void => {
        if (!carriesFiles(event)) return;
        handle(event);
        event.preventDefault();
      };
      addEventListener(type, onFiles, { signal: listening.signal });
    };
    on('dragover', ({ target }) =>
      setHovering(target instanceof Element && target.closest('[data-takes-files="true"]') ? 'terminal' : 'window'),
    );
    on('dragleave', (event) => event.relatedTarget ?? setHovering(null));
    on('drop', (event) => {
      setHovering(null);
      // A terminal has taken it.
      if (event.defaultPrevented) return;
      const paths = Array.from(event.dataTransfer?.files ?? [], (file) => desktop?.pathOf(file) ?? '').filter(Boolean);
      attempt(() => (paths.length > 0 ? addPaths(paths) : pickFolders()));
    });
    return () => listening.abort();
  }, []);

  if (!hovering) return null;
  // Whether it is a file or a folder shows only once it is dropped.
  if (hovering === 'terminal')
    return <p className="floating drop-note">Drop a file to give it to the session, or a folder to add a workspace</p>;
  return (
    <div className="drop-zone">
      <EmptyState icon={FolderInput} title="Drop to add a workspace">
        <p>
          {desktop
            ? 'Nothing in the folder is changed.'
            : 'A browser hides the folder’s path, so you will be asked for it.'}
        </p>
      </EmptyState>
    </div>
  );
}
