import { GitBranch } from 'lucide-react';
import type { ReactElement } from 'react';

export function Branch({ name }: { name: string | null }): ReactElement | null {
  if (name === null) return null;
  return (
    <span className="branch" title={`Git branch: ${name}`}>
      <GitBranch />
      <span className="truncate">{name}</span>
    </span>
  );
}
