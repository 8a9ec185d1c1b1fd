const TIMEOUT_MS = 10_000;

const CAUSES: [code: RegExp, words: string][] = [
  [/^ECONNREFUSED$/, 'nothing listens at its address'],
  [/^(ENOTFOUND|EAI_AGAIN)$/, 'its host name was not found'],
  [/^E(HOST|NET)UNREACH$/, 'its host cannot be reached'],
  [/^(ECONNRESET|EPIPE|UND_ERR_SOCKET)$/, 'it closed the connection without answering'],
  [/CERT|SIGNATURE/, 'its certificate is not trusted'],
  [/^ERR_(SSL|TLS)_/, 'a secure connection to it could not be made'],
];

function describeFailure({ name, cause }: Error & { cause?: { code?: string } }): string {
  const code = cause?.code ?? '';
  if (name === 'TimeoutError' || /TIMEOUT|TIMEDOUT/.test(code))
    return `it did not answer within ${TIMEOUT_MS / 1_000} seconds`;
  return CAUSES.find(([pattern]) => pattern.test(code))?.[1] ?? `the request could not be made${code && ` (${code})`}`;
}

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
    return describeFailure(error as Parameters<typeof describeFailure>[0]);
  }
}
