import { Check, FileMinus, FilePen, FilePlus, TriangleAlert } from 'lucide-react';
import type { ReactElement } from 'react';
import type { ChangedFile } from '../../../shared/features/worktrees/model';
import { revealInvisible } from '../../../shared/lib/text';
import { LineCounts, partsOfPath } from '../../entities/files/FileDiffs';
import { moveFocusWithArrows, VirtualList } from '../../ui';

const LOOKS = {
  create: [FilePlus, 'New'],
  edit: [FilePen, 'Edited'],
  delete: [FileMinus, 'Deleted'],
  conflict: [TriangleAlert, 'In conflict'],
  viewed: [Check, 'Viewed'],
} as const;

interface Props {
  files: ChangedFile[];
  current: string | undefined;
  isViewed: (file: ChangedFile) => boolean;
  show: (path: string) => void;
}

export function FileList({ files, current, isViewed, show }: Props): ReactElement {
  return (
    <VirtualList
      className="file-list"
      aria-label="Changed files"
      items={files}
      keyOf={({ path }) => path}
      rowHeight={28}
      onKeyDown={(event) => moveFocusWithArrows(event, 'button')}
    >
      {(file) => {
        const { path } = file;
        const look = isViewed(file) ? 'viewed' : file.conflicted ? 'conflict' : file.change;
        const [Icon, word] = LOOKS[look];
        const { folder, name } = partsOfPath(path);
        return (
          <button data-look={look} aria-current={path === current} title={path} onClick={() => show(path)}>
            <Icon role="img" aria-label={word} />
            <span className="truncate">
              {revealInvisible(name)} <small>{revealInvisible(folder.slice(0, -1))}</small>
            </span>
            <LineCounts {...file} />
          </button>
        );
      }}
    </VirtualList>
  );
}
