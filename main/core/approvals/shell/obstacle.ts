/** Why no rule can cover a command, as the end of a sentence that starts with "The command". */
export class Obstacle extends Error {}

export function refuse(why: string): never {
  throw new Obstacle(why);
}

/** For `catch`: an obstacle's words. Anything else is thrown again. */
export function obstacleOf(error: unknown): string {
  if (error instanceof Obstacle) return error.message;
  throw error;
}
