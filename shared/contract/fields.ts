import * as z from 'zod';

export const NoInput = z.strictObject({});
export const Done = z.object({});
/** The window saves it under this name, and the CLI prints it. */
export const ExportedFile = z.object({ name: z.string(), text: z.string() });
export type ExportedFile = z.infer<typeof ExportedFile>;

/** `next` is what to give as `after` for the part that follows. The last has none. */
export const ExportPart = ExportedFile.extend({ next: z.number().optional() });
export type ExportPart = z.infer<typeof ExportPart>;

/** The CLI resolves a `path` against its own folder, and reads `text` or `keys` from standard input when given `-`. */
export const pathField = (description: string): z.ZodString =>
  z.string().min(1).max(4096).meta({ description, cli: 'path' });

/** Every call must give it, but on the operator's command line the CLI fills in its own folder. */
export const folderField = (description: string): z.ZodString =>
  pathField(description).meta({ description, cli: 'here' });

/** The CLI fills in its own folder. */
export const FolderHere = z
  .string()
  .min(1)
  .max(4096)
  .optional()
  .meta({ description: 'The folder; default: the caller’s own', cli: 'here' });

export const textField = (description: string, maxLength: number): z.ZodString =>
  z.string().max(maxLength).regex(/\S/, 'must not be blank').meta({ description, cli: 'text' });

/** Marks a field that names a record, so that it is routed to that record's host and kept within a caller's scope. */
export const naming = (kind: string, description: string, maxLength = 100): z.ZodString =>
  z.string().min(1).max(maxLength).meta({ description, names: kind });

export const SessionSelector = naming('session', 'An id, @ref, agent name, "only" or "latest"', 200);

/** Marks a field that an agent or an integration may not give. */
export const OPERATOR_ONLY = { operatorOnly: true };

export const Reference = z
  .string()
  .max(500)
  .regex(/^[^\p{Cc}]*$/u, 'must be one line of text')
  .regex(/\S/, 'must not be blank')
  .optional()
  .describe('What it is for elsewhere, such as a ticket’s URL. It is only shown, as text');

/** A view is one client's window on a stream. The client names it, and it closes with the connection. */
export const OneView = z.strictObject({ view: z.string().min(1).max(100) });

/** What a field's declaration says about it, whatever it is wrapped in. */
function metaOf(field: z.core.$ZodType): z.GlobalMeta {
  const inner =
    field instanceof z.ZodOptional || field instanceof z.ZodDefault
      ? field.unwrap()
      : field instanceof z.ZodArray && field.element;
  return { ...(inner && metaOf(inner)), ...z.globalRegistry.get(field) };
}

const metas = new WeakMap<z.ZodObject, [field: string, meta: z.GlobalMeta][]>();

export function fieldsOf(input: z.ZodObject): [field: string, meta: z.GlobalMeta][] {
  const fields =
    metas.get(input) ?? Object.entries<z.core.$ZodType>(input.shape).map(([name, field]) => [name, metaOf(field)]);
  metas.set(input, fields);
  return fields;
}

/** An input with each id in it replaced. Other fields are left alone, since they may be someone's text. */
export function mapIds(schema: z.ZodObject, input: object, replace: (id: string, kind: string) => string): object {
  const mapped: Record<string, unknown> = { ...input };
  for (const [name, { names }] of fieldsOf(schema)) {
    const visit = (value: unknown): unknown =>
      Array.isArray(value)
        ? value.map(visit)
        : value && typeof value === 'string'
          ? replace(value, String(names))
          : value;
    if (names && name in mapped) mapped[name] = visit(mapped[name]);
  }
  return mapped;
}
