import { memo, type ReactElement } from 'react';
import { Parts } from './Parts';
import { Visible } from './Visible';
import { textParts } from './cost';

/** Text exactly as it was written, with its line breaks. */
export const PlainText = memo(function PlainText({ text }: { text: string }): ReactElement {
  return (
    <div className="plain-text">
      <Parts parts={textParts(text.replaceAll('\r\n', '\n'))}>
        {(part) => (
          <p>
            <Visible text={part} />
          </p>
        )}
      </Parts>
    </div>
  );
});
