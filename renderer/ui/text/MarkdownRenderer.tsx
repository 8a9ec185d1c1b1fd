import { createContext, memo, use, type ReactElement, type ReactNode } from 'react';
import ReactMarkdown, { type Components, type ExtraProps } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { Highlighted } from './Code';

/** Syntax that would hide text, or bring in a character or a picture, stays as it was written. */
function keepAsText(this: { data(): object }): void {
  const data: { micromarkExtensions?: object[] } = this.data();
  const constructs = ['definition', 'gfmFootnoteDefinition', 'characterReference', 'labelStartImage'];
  (data.micromarkExtensions ??= []).push({ disable: { null: constructs } });
}

const Source = createContext('');

/** Underscores, and a star within a word, are far more often part of a name: `__init__.py`, `src/*.ts`. */
function Emphasis({ node, children }: { children?: ReactNode } & ExtraProps): ReactElement {
  const source = use(Source);
  const start = node?.position?.start.offset ?? 0;
  const isStrong = node?.tagName === 'strong';
  const marker = source.slice(start, start + (isStrong ? 2 : 1));
  if (marker.startsWith('_') || /[\w/.]/.test(source.charAt(start - 1)))
    return (
      <>
        {marker}
        {children}
        {marker}
      </>
    );
  return isStrong ? <strong>{children}</strong> : <em>{children}</em>;
}

const COMPONENTS: Components = {
  em: Emphasis,
  strong: Emphasis,
  // A link shows where it leads, and leads nowhere.
  a: ({ href, title, children }) => (
    <>
      {children}
      {children !== href && <span className="muted"> ({[href, title].filter(Boolean).join(' ')})</span>}
    </>
  ),
  code: ({ className, children }) => (
    <code>
      {typeof children === 'string' && <Highlighted text={children} language={className?.replace('language-', '')} />}
    </code>
  ),
};

export default memo(function MarkdownRenderer({ text }: { text: string }): ReactElement {
  return (
    <Source value={text}>
      <ReactMarkdown remarkPlugins={[remarkGfm, keepAsText]} components={COMPONENTS} urlTransform={(url) => url}>
        {text}
      </ReactMarkdown>
    </Source>
  );
});
