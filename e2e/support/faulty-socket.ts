import type { Page } from '@playwright/test';

type Message = { type: string; id?: number; name?: string; event?: { type: string } };

/** Stands between a served page and its cockpit, and loses what a test tells it to. Reloads the page. */
export async function faultySocket(page: Page) {
  let loseReplyTo: string | undefined;
  let loseEvent: string | undefined;
  let refused: string | undefined;
  const counts = { connections: 0, lost: 0 };
  let cut: () => unknown = () => undefined;
  await page.routeWebSocket(/\/api$/, (near) => {
    const far = near.connectToServer();
    let doomedCall: number | undefined;
    counts.connections += 1;
    cut = () => Promise.all([near.close(), far.close()]);
    near.onMessage((text) => {
      const { name, id }: Message = JSON.parse(String(text));
      const error = { code: 'INTERNAL', message: 'The test refused it.' };
      if (name && name === refused) return near.send(JSON.stringify({ type: 'error', id, error }));
      if (name && name === loseReplyTo) [doomedCall, loseReplyTo] = [id, undefined];
      far.send(text);
    });
    far.onMessage((text) => {
      const { id, event }: Message = JSON.parse(String(text));
      if (doomedCall !== undefined) return void (id === doomedCall && cut());
      if (!event || event.type !== loseEvent) return near.send(text);
      loseEvent = undefined;
      counts.lost += 1;
    });
  });
  await page.reload();
  return {
    counts,
    cut: () => cut(),
    /** The next such call arrives and is done, and the connection ends in place of its reply. */
    loseReplyTo: (name: string) => void (loseReplyTo = name),
    /** Such calls fail without arriving, until another name or none is given. */
    refuse: (name: string | undefined) => void (refused = name),
    loseEvent: (type: string) => void (loseEvent = type),
  };
}
