import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import type { SessionId } from '../../../shared/contract/ids';
import type { LineComment } from '../../../shared/features/changes/model';
import { IconButton, showToast } from '../../ui';
import { changeComments, isAt } from './comments';

export function CommentBox({ sessionId, comment }: { sessionId: SessionId; comment: LineComment }): ReactElement {
  const isThis = isAt(comment);
  const remove = (): void => changeComments(sessionId, (all) => all.filter((each) => !isThis(each)));
  function discard(): void {
    remove();
    const undo = (): void => changeComments(sessionId, (all) => [...all.filter((each) => !isThis(each)), comment]);
    if (comment.text.trim()) showToast('note', `The comment on line ${comment.line} was discarded.`, undo);
  }
  return (
    <div className="line-note">
      <textarea
        className="input"
        aria-label={`Comment on ${comment.path}:${comment.line}`}
        placeholder="What should change here?"
        autoFocus={comment.text === '' && document.hasFocus()}
        value={comment.text}
        onChange={({ target }) =>
          changeComments(sessionId, (all) => all.map((each) => (isThis(each) ? { ...each, text: target.value } : each)))
        }
        onBlur={() => comment.text.trim() || remove()}
      />
      <IconButton label="Discard the comment" icon={X} run={discard} />
    </div>
  );
}
