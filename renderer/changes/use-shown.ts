import { useState } from 'react';

type Act = (work: () => Promise<unknown>) => () => Promise<unknown>;

/** What a dialog shows and acts on. It holds still until the action is refused, and then gives way to the new state. */
export function useShown<State>(initial: State, load: () => Promise<State>): [State, Act] {
  const [shown, setShown] = useState(initial);
  const act: Act = (work) => () =>
    work().catch(async (refusal: unknown) => {
      setShown(await load());
      throw refusal;
    });
  return [shown, act];
}
