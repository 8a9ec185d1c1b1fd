import * as z from 'zod';

export const PERMISSIONS = {
  'task.read': 'List and show tasks',
  'task.create': 'Create standalone tasks',
  'task.configure': 'Change a task’s purpose',
  'task.assign': 'Assign a task to a session',
  'task.comment': 'Comment on a task',
  'task.revise': 'Revise a task',
  'task.answer': 'Answer an agent’s question on a task',
  'events.read': 'Follow events',
  'session.create': 'Start sessions from its launch profiles',
  'session.read': 'List sessions and read their terminals',
  'session.restore': 'Resume sessions of those profiles',
  'turn.send': 'Send messages to agents',
  'turn.read': 'Read turns, and wait for them',
  'turn.respond': 'Answer a question in a turn that it sent',
  'turn.cancel': 'Cancel turns',
  'inbox.read': 'List what needs you',
};
export type Permission = keyof typeof PERMISSIONS;
export const Permission = z.enum(Object.keys(PERMISSIONS) as Permission[]);
