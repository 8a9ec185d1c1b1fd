import { useState } from 'react';

type Act = (work: () => Promise<unknown>) => () => Promise<unknown>;

/** The state that a dialog shows and acts on. It is reloaded only after the action is refused. */
export function useShown<State>(initial: State, load: () => Promise<State>): [State, Act] {
  const [shown, setShown] = useState(initial);
  const act: Act = (work) => () =>
    work().catch(async (refusal: unknown) => {
      setShown(await load());
      throw refusal;
    });
  return [shown, act];
}
