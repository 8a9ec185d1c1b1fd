export const percentile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];

export const median = (values: number[]) => percentile(values, 0.5);

const figure = (value: number) => Number(value.toPrecision(3));

/** The median of the rounds, with the least and the most. */
export const spread = (rounds: number[]) =>
  `${figure(median(rounds))} (${figure(Math.min(...rounds))}–${figure(Math.max(...rounds))})`;

export function report(measure: string, text: string) {
  process.stdout.write(`▸ ${measure}: ${text}\n`);
}

/** Prints both sides and their ratio, and says so when that is above the target. */
export function compare(measure: string, ours: number[], baseline: number[], target?: number) {
  const ratio = median(ours) / median(baseline);
  const verdict = target === undefined ? '' : `, target ${target} ×${ratio > target ? ': MISSED' : ''}`;
  report(measure, `${spread(ours)} against ${spread(baseline)} = ${ratio.toFixed(2)} ×${verdict}`);
}

export function compareSides<Result>(
  measure: string,
  { product, floor }: Record<'product' | 'floor', Result[]>,
  pick: (result: Result) => number,
  target?: number,
) {
  compare(measure, product.map(pick), floor.map(pick), target);
}
