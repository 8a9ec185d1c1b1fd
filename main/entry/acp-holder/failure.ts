import { MessageTooLargeError, RequestError } from '@agentclientprotocol/sdk';
import { oneLine } from '../../../shared/lib/text';

const AUTH_REQUIRED = -32000;

export const needsLogin = (error: unknown): boolean => error instanceof RequestError && error.code === AUTH_REQUIRED;

/** Agents' error codes are not uniform, and the cause is often only in `data`. */
export function describeFailure(error: unknown): string {
  if (error instanceof MessageTooLargeError) return 'It sent a message larger than 16 MB, which was refused';
  const { message, data } = error as Partial<RequestError>;
  const details = data === undefined || data === null ? '' : JSON.stringify(data);
  return oneLine(`${message} ${details === '{}' ? '' : details}`, 600).replace(/\.$/, '');
}
