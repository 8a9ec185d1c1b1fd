/** What this system cannot do. It is never the same as "looked, and found nothing". */
export class Unsupported {
  // Private, so that the compiler takes no other object for one.
  declare private readonly brand: never;
  constructor(readonly reason: string) {}
}

/** For a caller that can do without the answer, and says what it assumes instead. */
export const orElse = <Value, Fallback>(result: Value | Unsupported, fallback: Fallback): Value | Fallback =>
  result instanceof Unsupported ? fallback : result;
