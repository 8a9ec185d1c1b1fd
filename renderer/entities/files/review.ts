import type { ReactNode } from 'react';
import type { ChangedFile } from '../../../shared/features/worktrees/model';
import type { Action } from '../../ui';
import type { DiffLine } from './diff-rows';

/** Something that stands under a line. Without that line in the diff, it stands under its file's heading. */
export interface Note {
  key: string;
  path: string;
  isOn: (line: DiffLine) => boolean;
  draw: (isOnLine: boolean) => ReactNode;
}

/** What can be done in a diff. */
export interface Review {
  notes: Note[];
  isViewed: (file: ChangedFile) => boolean;
  setViewed: (file: ChangedFile, isViewed: boolean) => void;
  /** For the whole file, or with `hunk`, counted from 1, for that hunk. */
  actions: (file: ChangedFile, hunk?: number) => Action[];
  /** Fetches a diff that was too long to come with the others. */
  loadDiff: (file: ChangedFile) => unknown;
  onComment?: (path: string, line: DiffLine) => void;
  onBlame?: (path: string, line: DiffLine) => void;
}

/** Names one diff of one file, so what is kept under it goes when the file changes. */
export const diffKeyOf = ({ path, blobs, skipped, conflicted, executable }: ChangedFile): string =>
  `${[blobs?.before?.slice(0, 12), blobs?.after?.slice(0, 12), skipped, conflicted, executable].join()} ${path}`;
