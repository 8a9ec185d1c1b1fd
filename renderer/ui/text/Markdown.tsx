import { lazy, memo, Suspense, type ReactElement } from 'react';
import { ErrorBoundary } from 'react-error-boundary';
import { revealInvisible } from '../../../shared/lib/text';
import { PlainText } from './PlainText';
import { isCheapMarkdown } from './cost';
import './text.css';

const Renderer = lazy(() => import('./MarkdownRenderer'));

/** An agent's Markdown. HTML in it shows as text, and so does all of it where it is too costly or fails to draw. */
export const Markdown = memo(function Markdown({ text }: { text: string }): ReactElement {
  const plain = <PlainText text={text} />;
  // Spelling characters out lengthens a text, so it is measured before and after.
  const revealed = isCheapMarkdown(text) ? revealInvisible(text.replaceAll('\r\n', '\n')) : null;
  return (
    <div className="markdown">
      {revealed !== null && isCheapMarkdown(revealed) ? (
        <ErrorBoundary fallback={plain} resetKeys={[text]}>
          <Suspense fallback={plain}>
            <Renderer text={revealed} />
          </Suspense>
        </ErrorBoundary>
      ) : (
        plain
      )}
    </div>
  );
});
