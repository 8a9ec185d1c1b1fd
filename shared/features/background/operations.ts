import * as z from 'zod';
import { defineCommand, type Declared } from '../../contract/command';
import { naming, NoInput } from '../../contract/fields';
import { RecordId } from '../../contract/ids';
import { list, table } from '../../contract/print';
import { sortKeys } from '../../lib/sort-keys';
import { ActionId, HistoryPage, newestFirst, OWN, Page, Revision } from './common';
import { Operation } from './model';
import { showEvents, showOperation } from './print';
import { operationWord } from './text';

const AdapterName = z.string().min(1).max(100).describe('The adapter’s name');
const OneOperation = z.strictObject({ operation: naming('operation', 'The operation’s id') });
const Action = OneOperation.extend({ revision: Revision, action: ActionId });

const recover = (verb: string, summary: string): Declared<typeof Action, typeof Operation> =>
  defineCommand({
    summary,
    ...OWN,
    writes: true,
    input: Action,
    output: Operation,
    resumable: {
      key: ({ operation, action }) => `${operation} ${action}`,
      request: ({ revision }) => [verb, revision],
    },
    cli: { args: ['operation'], print: showOperation },
  });

export const operationCommands = {
  'operation.adapters': defineCommand({
    summary: 'List the adapters that the operator has registered.',
    ...OWN,
    input: NoInput,
    output: z.array(
      z.object({ file: z.string(), name: z.string().nullable(), description: z.string(), errors: z.array(z.string()) }),
    ),
    cli: {
      print: list(
        ['FILE', 'NAME', 'ERRORS'],
        ({ file, name, errors }) => [file, name ?? '', errors.join('; ')],
        'The adapters folder of the data folder has no adapter.',
      ),
    },
  }),
  'operation.inspect': defineCommand({
    summary: 'Ask an MCP adapter’s server for the digests of its tools, to put in the adapter’s file.',
    input: z.strictObject({ adapter: AdapterName }),
    output: z.record(z.string(), z.string()),
    cli: {
      args: ['adapter'],
      print: (digests) => table(Object.entries(digests)) || 'A command adapter has no digests.',
    },
  }),
  'operation.submit': defineCommand({
    summary:
      'Make an outside change through an adapter, once. If its effect is "unknown", reconcile it; never submit it anew.',
    resumable: { request: sortKeys },
    ...OWN,
    writes: true,
    input: z.strictObject({
      adapter: AdapterName,
      input: Operation.shape.input.meta({ description: 'A JSON object', cli: 'json' }),
    }),
    output: Operation,
    cli: { args: ['adapter', 'input'], print: showOperation },
  }),
  'operation.list': defineCommand({
    summary: 'List the unsettled operations and the latest others, newest first.',
    hosts: { listOf: 'operation', order: newestFirst },
    ...OWN,
    input: NoInput,
    output: z.array(Operation),
    cli: {
      print: list(['ID', 'ADAPTER', 'STATE'], (each) => [each.id, each.adapter, operationWord(each)], 'No operations.'),
    },
  }),
  'operation.get': defineCommand({
    summary: 'Show an operation.',
    ...OWN,
    input: OneOperation,
    output: Operation,
    cli: { args: ['operation'], print: showOperation },
  }),
  'operation.events': defineCommand({
    summary: 'List what happened to an operation, a page at a time.',
    ...OWN,
    input: OneOperation.extend(Page),
    output: HistoryPage,
    cli: { args: ['operation'], print: showEvents },
  }),
  'operation.reconcile': recover(
    'reconcile',
    'Ask the other system whether an operation took effect. It changes nothing there.',
  ),
  'operation.resume': recover(
    'resume',
    'Send an operation that was never sent, or repeat an unknown one if its adapter allows that.',
  ),
  'operation.delete': defineCommand({
    summary: 'Delete an operation’s record, input and receipt. Nothing is undone outside.',
    writes: true,
    evenWhenFull: true,
    input: OneOperation,
    output: z.object({ id: RecordId }),
    cli: { args: ['operation'], print: () => 'Deleted the operation.' },
  }),
  'operation.cancel': defineCommand({
    summary: 'Cancel an operation. If it was already sent, its effect stays unknown until it is reconciled.',
    ...OWN,
    writes: true,
    input: OneOperation,
    output: Operation,
    cli: { args: ['operation'], print: showOperation },
  }),
};
