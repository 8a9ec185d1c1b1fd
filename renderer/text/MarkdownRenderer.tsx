import { memo, type ReactElement } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { Highlighted } from './Code';

/** Syntax that would hide text, or bring in a character or a picture, stays as it was written. */
function keepAsText(this: { data(): object }): void {
  const data: { micromarkExtensions?: object[] } = this.data();
  const constructs = ['definition', 'gfmFootnoteDefinition', 'characterReference', 'labelStartImage'];
  (data.micromarkExtensions ??= []).push({ disable: { null: constructs } });
}

const COMPONENTS: Components = {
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
    <ReactMarkdown remarkPlugins={[remarkGfm, keepAsText]} components={COMPONENTS} urlTransform={(url) => url}>
      {text}
    </ReactMarkdown>
  );
});
