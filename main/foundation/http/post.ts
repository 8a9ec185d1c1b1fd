const TIMEOUT_MS = 10_000;

/** Resolves to what went wrong, in words that hold nothing of the URL; null when it was delivered. */
export async function post(address: string, given: Record<string, string>, body: string): Promise<string | null> {
  const url = new URL(address);
  const headers = { ...given };
  try {
    if (url.username || url.password) {
      headers.Authorization = `Basic ${Buffer.from(decodeURIComponent(`${url.username}:${url.password}`)).toString('base64')}`;
      url.username = url.password = '';
    }
    const response = await fetch(url, {
      method: 'POST',
      headers,
      body,
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    await response.body?.cancel();
    return response.ok ? null : `HTTP ${response.status}`;
  } catch (error) {
    const { name, cause } = error as Error & { cause?: { code?: string } };
    return cause?.code ?? name;
  }
}
