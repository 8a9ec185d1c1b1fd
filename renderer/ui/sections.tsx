import { Fragment, type ReactElement, type ReactNode } from 'react';
import { revealInvisible } from '../../shared/lib/text';
import { Visible } from './text/Visible';

/** A labelled group in a dialog. */
export function Section({ title, children }: { title: string; children: ReactNode }): ReactElement {
  return (
    <section className="field" aria-label={title}>
      <span>{title}</span>
      {children}
    </section>
  );
}

const MAX_LISTED = 200;

export function ItemList({ heading, items }: { heading: string; items: string[] }): ReactElement | null {
  if (items.length === 0) return null;
  const more = items.length > MAX_LISTED ? [`and ${items.length - MAX_LISTED} more`] : [];
  return (
    <Section title={heading}>
      <pre className="listed">{revealInvisible([...items.slice(0, MAX_LISTED), ...more].join('\n'))}</pre>
    </Section>
  );
}

/** A headed part of a `page-body`. */
export function Part({ heading, children }: { heading: string; children: ReactNode }): ReactElement {
  return (
    <section aria-label={heading}>
      <h3>{heading}</h3>
      {children}
    </section>
  );
}

export function Bullets({ heading, items }: { heading: string; items: string[] }): ReactElement | null {
  if (items.length === 0) return null;
  return (
    <Part heading={heading}>
      <ul>
        {items.map((item, index) => (
          <li key={index} className="bullet">
            <Visible text={item} />
          </li>
        ))}
      </ul>
    </Part>
  );
}

/** Names and their values. One with no value is left out. */
export function Facts({ facts }: { facts: Record<string, string | false | null | undefined> }): ReactElement {
  return (
    <dl className="facts">
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd>
                <Visible text={value} />
              </dd>
            </Fragment>
          ),
      )}
    </dl>
  );
}
