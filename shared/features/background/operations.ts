import * as z from 'zod';
import { defineCommand, NoInput, OPERATOR_OR_AGENT as callers, type Command } from '../../contract/command';
import { RecordId } from '../../contract/ids';
import { Operation } from './model';
import { ActionId, Happenings, Page, Revision } from './runs';

const AdapterName = z.string().min(1).max(100).describe('The adapter’s name');
const OneOperation = z.strictObject({ operation: z.string().min(1).max(100).describe('The operation’s id') });
const Action = OneOperation.extend({ revision: Revision, action: ActionId });

const recover = (summary: string): Command<typeof Action, typeof Operation> =>
  defineCommand({ summary, callers, writes: 'ownKeys', cli: ['operation'], input: Action, output: Operation });

export const operationCommands = {
  'operation.adapters': defineCommand({
    summary: 'List the adapters that the operator has registered.',
    callers,
    cli: [],
    input: NoInput,
    output: z.array(
      z.object({ file: z.string(), name: z.string().nullable(), description: z.string(), errors: z.array(z.string()) }),
    ),
  }),
  'operation.inspect': defineCommand({
    summary: 'Ask an MCP adapter’s server for the digests of its tools, to put in the adapter’s file.',
    cli: ['adapter'],
    input: z.strictObject({ adapter: AdapterName }),
    output: z.record(z.string(), z.string()),
  }),
  'operation.submit': defineCommand({
    summary:
      'Make an outside change through an adapter, once. If its effect is "unknown", reconcile it; never submit it anew.',
    callers,
    writes: 'ownKeys',
    cli: ['adapter', 'input'],
    input: z.strictObject({
      adapter: AdapterName,
      input: Operation.shape.input.meta({ description: 'A JSON object', cli: 'json' }),
    }),
    output: Operation,
  }),
  'operation.list': defineCommand({
    summary: 'List the unsettled operations and the latest others, newest first.',
    callers,
    cli: [],
    input: NoInput,
    output: z.array(Operation),
  }),
  'operation.get': defineCommand({
    summary: 'Show an operation.',
    callers,
    cli: ['operation'],
    input: OneOperation,
    output: Operation,
  }),
  'operation.events': defineCommand({
    summary: 'List what happened to an operation, a page at a time.',
    callers,
    cli: ['operation'],
    input: OneOperation.extend(Page),
    output: Happenings,
  }),
  'operation.reconcile': recover('Ask the outside for an operation’s receipt. It changes nothing there.'),
  'operation.resume': recover(
    'Dispatch an operation that never was, or repeat an unknown one if its adapter allows that.',
  ),
  'operation.delete': defineCommand({
    summary: 'Delete an operation’s record, input and receipt. Nothing is undone outside.',
    writes: true,
    evenWhenFull: true,
    cli: ['operation'],
    input: OneOperation,
    output: z.object({ id: RecordId }),
  }),
  'operation.cancel': defineCommand({
    summary: 'Give an operation up. After its dispatch, its effect stays unknown until it is reconciled.',
    callers,
    writes: true,
    cli: ['operation'],
    input: OneOperation,
    output: Operation,
  }),
};
