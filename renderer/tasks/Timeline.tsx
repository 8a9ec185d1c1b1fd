import type { ReactElement } from 'react';
import type { Task, TaskEntry } from '../../shared/features/tasks/model';
import { deedOf } from '../../shared/features/tasks/state';
import { cockpit } from '../cockpit/connection';
import { useTextDraft } from '../drafts/use-text-draft';
import { Markdown } from '../text/Markdown';
import { PlainText } from '../text/PlainText';
import { submitOnCommandEnter } from '../ui/TextField';
import { TimeAgo } from '../ui/time';
import { useWork } from '../ui/use-work';
import { useSpeaker } from './members';

function Entry({ entry }: { entry: TaskEntry }): ReactElement {
  return (
    <li>
      <p>
        <strong className="truncate">{useSpeaker(entry.origin)}</strong>
        <span className="muted">{deedOf(entry)}</span>
        <TimeAgo at={entry.at} />
      </p>
      {entry.text && (entry.origin.kind === 'agent' ? <Markdown text={entry.text} /> : <PlainText text={entry.text} />)}
    </li>
  );
}

export function Timeline({ task, entries }: { task: Task; entries: TaskEntry[] }): ReactElement {
  const { text, setText, send } = useTextDraft({ owner: task.id, name: 'comment' });
  const { busy, failure, run } = useWork();
  return (
    <section aria-label="Timeline">
      <h3>Timeline</h3>
      <ul className="timeline">
        {entries.map((entry) => (
          <Entry key={entry.id} entry={entry} />
        ))}
      </ul>
      <form
        className="inline-form"
        onSubmit={(event) => {
          event.preventDefault();
          if (text.trim()) run(() => send((text, key) => cockpit.call('task.comment', { task: task.id, text }, key)));
        }}
      >
        <textarea
          className="input"
          aria-label="Comment"
          placeholder={
            task.attempt && task.status === 'open'
              ? 'Comment: the assignee is told, and a result stays valid'
              : 'Comment'
          }
          value={text}
          onChange={({ target }) => setText(target.value)}
          onKeyDown={submitOnCommandEnter}
        />
        <button className="button" aria-disabled={busy || !text.trim()}>
          Comment
        </button>
      </form>
      {failure}
    </section>
  );
}
