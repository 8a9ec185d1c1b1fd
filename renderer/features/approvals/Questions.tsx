import { useId, type KeyboardEvent, type ReactElement } from 'react';
import { MAX_REASON_LENGTH } from '../../../shared/features/approvals/commands';
import type { Question } from '../../../shared/features/approvals/model';
import { InParts, moveFocusWithArrows, PlainText, Visible } from '../../ui';
import type { Reply } from './use-answer';

interface Props {
  questions: Question[];
  replies: Reply[];
  onChange: (replies: Reply[]) => void;
  onSubmit: () => void;
}

/** An answer is the labels of the ticked options, followed by the operator's own words. */
export function Questions({ questions, replies, onChange, onSubmit }: Props): ReactElement {
  const group = useId();

  function ask({ id, text, options, multiple }: Question, index: number): ReactElement {
    const reply = replies[index] ?? { chosen: [], text: '' };
    const change = (changes: Partial<Reply>): void => onChange(replies.with(index, { ...reply, ...changes }));
    const isChosen = (label: string): boolean => reply.chosen.includes(label);
    // A second click clears a single choice too, for an answer that is only the operator's own words.
    const toggle = (label: string): void =>
      change({
        chosen: options
          .map((option) => option.label)
          .filter((each) => (each === label ? !isChosen(each) : multiple && isChosen(each))),
      });

    /** On an option, Enter first chooses it if nothing is chosen or written. */
    function onKeyDown(event: KeyboardEvent, label?: string): void {
      if (event.key !== 'Enter' || event.nativeEvent.isComposing || event.repeat) return;
      if (label !== undefined && reply.chosen.length === 0 && !reply.text.trim()) toggle(label);
      else onSubmit();
    }

    return (
      <fieldset key={id} className="field">
        <PlainText text={text} />
        {options.length > 0 && (
          <div className="options" onKeyDown={(event) => multiple && moveFocusWithArrows(event, 'input')}>
            <InParts items={options}>
              {({ label, description }) => (
                <label key={label} className="option">
                  <input
                    type={multiple ? 'checkbox' : 'radio'}
                    name={`${group} ${index}`}
                    checked={isChosen(label)}
                    readOnly
                    onClick={() => toggle(label)}
                    onKeyDown={(event) => onKeyDown(event, label)}
                  />
                  <span>
                    <strong>
                      <Visible text={label} />
                    </strong>
                    <small>
                      <Visible text={description} />
                    </small>
                  </span>
                </label>
              )}
            </InParts>
          </div>
        )}
        <input
          className="input"
          aria-label="Your answer"
          placeholder={reply.chosen.length > 0 ? 'Add your own words' : 'Or in your own words'}
          maxLength={MAX_REASON_LENGTH}
          value={reply.text}
          onChange={({ target }) => change({ text: target.value })}
          onKeyDown={onKeyDown}
        />
      </fieldset>
    );
  }

  return <InParts items={questions}>{ask}</InParts>;
}
