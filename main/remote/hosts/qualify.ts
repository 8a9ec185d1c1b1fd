import * as z from 'zod';
import { mapIds } from '../../../shared/contract/fields';
import { HostLabel, MemberId, RecordId } from '../../../shared/contract/ids';
import { actionOn, Session } from '../../../shared/features/sessions/model';
import { hostOf, ownId, qualified } from '../../../shared/lib/host-ids';
import { commands, isCommandName } from '../../../shared/protocol/commands';

/**
 * Puts a host's name on a value that it sent, which `schema` has parsed, and in front of every id in it.
 * Whatever ids a host makes up, its records then cannot pass for ours or another host's.
 */
export function qualify<Value>(schema: z.ZodType<Value>, value: Value, host: string): Value {
  return visit(schema, value, host) as Value;
}

function visit(schema: z.core.$ZodType, value: unknown, host: string): unknown {
  if (schema === HostLabel) return host;
  if (value === null || value === undefined) return value;
  if (schema === RecordId) return qualified(host, value as string);
  if (schema === MemberId) return hostOf(value as string) ? value : qualified(host, value as string);
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable || schema instanceof z.ZodDefault)
    return visit(schema.unwrap(), value, host);
  if (schema instanceof z.ZodArray) return (value as unknown[]).map((item) => visit(schema.element, item, host));
  if (schema instanceof z.ZodUnion) {
    const option = schema.options.find((each) => z.safeParse(each, value).success);
    return option ? visit(option, value, host) : value;
  }
  if (schema instanceof z.ZodRecord && schema.keyType === RecordId)
    return Object.fromEntries(Object.entries(value).map(([id, item]) => [qualified(host, id), item]));
  if (!(schema instanceof z.ZodObject)) return value;

  const fields = { ...value } as Record<string, unknown>;
  for (const [name, field] of Object.entries<z.core.$ZodType>(schema.shape)) {
    const visited = visit(field, fields[name], host);
    if (visited !== undefined) fields[name] = visited;
  }
  return schema === Session ? withOwnActions(fields as Session) : fields;
}

/** Scripts run these as they are, so a host says only which verbs apply. */
function withOwnActions(session: Session): Session {
  const verbs = [...new Set(session.actions.map(({ name }) => name))].filter((verb) => {
    const name = `session.${verb}`;
    return isCommandName(name) && commands[name].sessionAction;
  });
  return { ...session, actions: verbs.map((verb) => actionOn(session.id, verb)) };
}

/** Takes the hosts' names off the ids of an input. `hosts` has each of those, and undefined if any id had none. */
export function unqualify(
  schema: z.ZodObject,
  given: object,
  isHost: (name: string, kind: string) => boolean,
): { input: object; hosts: (string | undefined)[] } {
  const hosts = new Set<string | undefined>();
  const input = mapIds(schema, given, (id, kind) => {
    const host = hostOf(id);
    const isQualified = host !== undefined && isHost(host, kind);
    hosts.add(isQualified ? host : undefined);
    return isQualified ? ownId(id) : id;
  });
  return { input, hosts: [...hosts] };
}
