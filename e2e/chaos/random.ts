/** Seeded choices. The timing of real processes still differs from run to run. */
export function seeded(seed: number) {
  let state = seed >>> 0 || 1;
  function fraction() {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  }
  return {
    fraction,
    oneOf: <Item>(items: Item[]) => items[Math.floor(fraction() * items.length)],
    weighted<Name extends string>(weights: Record<Name, number>) {
      const entries = Object.entries<number>(weights);
      let left = fraction() * entries.reduce((sum, [, weight]) => sum + weight, 0);
      return entries.find(([, weight]) => (left -= weight) < 0)![0] as Name;
    },
  };
}

export type Random = ReturnType<typeof seeded>;
