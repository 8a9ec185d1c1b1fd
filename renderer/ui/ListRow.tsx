import type { LucideIcon } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { revealDisguises } from '../../shared/lib/text';
import { useWork } from './use-work';

interface Props {
  icon?: LucideIcon;
  title: string;
  detail: ReactNode;
  /** Buttons by their labels. A failure shows in the row. */
  actions?: Record<string, () => unknown>;
  /** A `VirtualList` makes its own items, so there it is a `div`. */
  as?: 'li' | 'div';
}

/** One item of an `options` list. */
export function ListRow({ icon: Icon, title, detail, actions = {}, as: Row = 'li' }: Props): ReactElement {
  const { failure, button } = useWork();
  return (
    <Row className="option">
      {Icon && <Icon />}
      <span>
        <strong className="truncate">{revealDisguises(title)}</strong>
        <small>{detail}</small>
        {failure}
      </span>
      {Object.entries(actions).map(([label, action]) => button(label, action))}
    </Row>
  );
}
