import { isFromBeforeSetBack } from '../clock/set-back';

/** The kernel dates files by a clock that runs up to one tick behind. */
export const TICK_MS = 10;
/** Some file systems date files in whole seconds, and FAT in even ones. */
const COARSE_TICK_MS = 2_000;

/** Whether a file with that change time cannot have been written at `time` or after. */
export const isSurelyBefore = (changedAt: number, time: number): boolean =>
  !isFromBeforeSetBack(time) && changedAt < time - (changedAt % 1_000 === 0 ? COARSE_TICK_MS : 0) - TICK_MS;
