import type { ReactElement } from 'react';
import type { Task, TaskEntry } from '../../../shared/features/tasks/model';
import { describeEntry } from '../../../shared/features/tasks/state';
import { cockpit, useTextDraft } from '../../data';
import { Markdown, PlainText, submitOnCommandEnter, submits, TimeAgo, useWork, VirtualList } from '../../ui';
import { useAuthorName } from './members';

function Entry({ entry }: { entry: TaskEntry }): ReactElement {
  return (
    <>
      <p>
        <strong className="truncate">{useAuthorName(entry.origin)}</strong>
        <span className="muted">{describeEntry(entry)}</span>
        <TimeAgo at={entry.at} />
      </p>
      {entry.text && (entry.origin.kind === 'agent' ? <Markdown text={entry.text} /> : <PlainText text={entry.text} />)}
    </>
  );
}

export function Timeline({ task, entries }: { task: Task; entries: TaskEntry[] }): ReactElement {
  const { text, setText, send } = useTextDraft({ owner: task.id, name: 'comment' });
  const { busy, failure, run } = useWork();
  const comment = (): unknown => send((text, key) => cockpit.call('task.comment', { task: task.id, text }, key));
  return (
    <section aria-label="Timeline">
      <h3>Timeline</h3>
      <VirtualList className="timeline" items={entries} keyOf={({ id }) => String(id)} rowHeight={52}>
        {(entry) => <Entry entry={entry} />}
      </VirtualList>
      <form className="inline-form" onSubmit={submits(() => text.trim() && run(comment))}>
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
