import type { ReactElement } from 'react';
import type { Question } from '../../shared/model/approval';
import { revealInvisible } from '../../shared/text';

const SEPARATOR = ', ';

interface Props {
  questions: Question[];
  answers: string[];
  onChange: (answers: string[]) => void;
  onSubmit: () => void;
}

/** An answer is text: choosing options writes their labels, and the operator may write anything else. */
export function Questions({ questions, answers, onChange, onSubmit }: Props): ReactElement[] {
  return questions.map(({ id, text, options, multiple }, index) => {
    const answer = answers[index] ?? '';
    const set = (value: string): void => onChange(answers.with(index, value));
    const isChosen = (label: string): boolean =>
      multiple ? (SEPARATOR + answer + SEPARATOR).includes(SEPARATOR + label + SEPARATOR) : answer === label;
    const toggled = (label: string): string =>
      options
        .map((option) => option.label)
        .filter((each) => isChosen(each) !== (each === label))
        .join(SEPARATOR);
    return (
      <fieldset key={id} className="field">
        <p>{revealInvisible(text)}</p>
        {options.length > 0 && (
          <div className="options">
            {options.map(({ label, description }) => (
              <label key={label} className="option">
                <input
                  type={multiple ? 'checkbox' : 'radio'}
                  checked={isChosen(label)}
                  onChange={() => set(multiple ? toggled(label) : label)}
                />
                <span>
                  <strong>{revealInvisible(label)}</strong>
                  <small>{revealInvisible(description)}</small>
                </span>
              </label>
            ))}
          </div>
        )}
        <input
          className="input"
          aria-label="Your answer"
          placeholder="Or in your own words"
          value={answer}
          onChange={(event) => set(event.target.value)}
          onKeyDown={(event) => event.key === 'Enter' && !event.nativeEvent.isComposing && onSubmit()}
        />
      </fieldset>
    );
  });
}
