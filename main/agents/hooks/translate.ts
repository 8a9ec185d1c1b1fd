// `wheelhouse hook` applies a manifest's map itself, since it must tell a request from a report while no cockpit runs.
// It loads little, so this file imports only types.
import type { HookPayload } from '../../../shared/features/agents/hook';
import type { HookDecision } from './client';
import type { HookMap } from './hook-map';

/** Holds the map, as JSON, in the environment of an agent that has one. */
export const HOOK_MAP_VARIABLE = 'WHEELHOUSE_HOOK_MAP';

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;
const own = <Value>(from: Record<string, Value>, key: string): Value | undefined =>
  Object.hasOwn(from, key) ? from[key] : undefined;

export const mapsTo = ({ events }: HookMap, event: string): boolean =>
  Object.values(events).some(({ as }) => as === event);

/** Some agents give a tool's input as JSON text, or as plain text. */
function asInput(input: unknown): Record<string, unknown> {
  try {
    const parsed: unknown = typeof input === 'string' ? JSON.parse(input) : (input ?? {});
    return isObject(parsed) && !Array.isArray(parsed) ? parsed : { input };
  } catch {
    return { input };
  }
}

function toolCall({ tools }: HookMap, name: string, input: Record<string, unknown>): Partial<HookPayload> {
  const { as = name, fields = {} } = own(tools, name) ?? {};
  const ourName = (field: string): string => Object.keys(fields).find((ours) => fields[ours] === field) ?? field;
  const renamed = Object.fromEntries(Object.entries(input).map(([field, value]) => [ourName(field), value]));
  // If two fields got one name, the card would hide one of them.
  const isWhole = Object.keys(renamed).length === Object.keys(input).length;
  return isWhole ? { tool_name: as, tool_input: renamed } : { tool_name: name, tool_input: input };
}

/** The cockpit checks the types of its fields. `namedEvent` is for an agent whose payload does not name its event. */
export function toOurPayload(map: HookMap, theirs: unknown, namedEvent?: string): HookPayload {
  const read = (field: keyof HookMap['fields']): unknown =>
    (map.fields[field] ?? field)
      .split('.')
      .reduce((value, key) => (isObject(value) ? own(value, key) : undefined), theirs) ?? undefined;
  const id = (field: 'session_id' | 'tool_use_id'): unknown =>
    typeof read(field) === 'number' ? String(read(field)) : read(field);

  const name = namedEvent ?? read('hook_event_name');
  if (typeof name !== 'string')
    throw new Error('the payload names no event. Set hookMap.fields.hook_event_name in the manifest, or pass --event');
  const event = own(map.events, name);
  if (!event) throw new Error(`the manifest’s hookMap.events has no ${JSON.stringify(name.slice(0, 100))}`);
  if (id('session_id') === undefined)
    throw new Error('the payload names no conversation. Set hookMap.fields.session_id in the manifest');

  const tool = read('tool_name');
  if (event.as === 'PermissionRequest' && read('tool_input') === undefined)
    throw new Error('the request has no input. Set hookMap.fields.tool_input in the manifest');
  const plain = [
    'cwd',
    'permission_mode',
    'prompt',
    'last_assistant_message',
    'interrupted',
    'behavior',
    'answered_by',
  ] as const;
  return {
    ...Object.fromEntries(plain.map((field) => [field, read(field)])),
    ...(typeof tool === 'string' && toolCall(map, tool, asInput(read('tool_input')))),
    ...event.set,
    hook_event_name: event.as,
    session_id: id('session_id') as string,
    tool_use_id: id('tool_use_id') as string | undefined,
  };
}

/** The JSON to print for a decision, or for none. */
export function toTheirReply({ replies }: HookMap, decision: HookDecision | null): string | undefined {
  const { behavior, interrupt, message = '', updatedInput } = decision ?? {};
  const allow = updatedInput?.command === undefined ? 'allow' : 'edit';
  const kind = behavior === 'allow' ? allow : behavior === 'deny' ? (interrupt ? 'stop' : 'deny') : 'none';
  const fill = (text: string): string =>
    text.replace(/\{(message|command)\}/g, (_mark, name) =>
      name === 'message' ? message : (updatedInput?.command ?? ''),
    );
  const reply = replies?.[kind];
  return reply && JSON.stringify(reply, (_key, value: unknown) => (typeof value === 'string' ? fill(value) : value));
}
