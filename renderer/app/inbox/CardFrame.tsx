import type { ComponentProps, ReactElement } from 'react';

interface Props extends ComponentProps<'article'> {
  id: string;
  label: string;
  waiting: boolean;
}

/** The element of every card. The inbox moves the focus by these attributes. */
export function CardFrame({ id, label, waiting, ...rest }: Props): ReactElement {
  return <article className="card" aria-label={label} data-id={id} data-waiting={waiting} tabIndex={0} {...rest} />;
}
