import { useReplica } from './replica';

export const isDevice = (): boolean => Boolean(useReplica.getState().status?.device);

export const isLimited = (): boolean => useReplica.getState().status?.device?.approvalsOnly ?? false;

/** Whether this device is limited to approvals. The cockpit enforces the limit; the page only hides controls. */
export const useIsLimited = (): boolean => useReplica(({ status }) => status?.device?.approvalsOnly ?? false);
