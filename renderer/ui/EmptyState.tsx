import type { LucideIcon } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';

export function EmptyState(props: { icon: LucideIcon; title: string; children: ReactNode }): ReactElement {
  return (
    <div className="empty-state">
      <props.icon />
      <h2>{props.title}</h2>
      {props.children}
    </div>
  );
}
