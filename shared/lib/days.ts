/** The local midnights that begin the last `count` days, oldest first. */
export function dayStarts(count: number, now: number): number[] {
  return Array.from({ length: count }, (_day, index) => {
    const midnight = new Date(new Date(now).setHours(0, 0, 0, 0));
    return midnight.setDate(midnight.getDate() - (count - 1 - index));
  });
}
