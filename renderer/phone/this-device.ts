import { useCockpit } from '../cockpit/store';

export const isLimited = (): boolean => useCockpit.getState().status?.device?.approvalsOnly ?? false;

/** Whether this page is on a device that is limited to approvals. The cockpit enforces that; the page only follows. */
export const useIsLimited = (): boolean => useCockpit(({ status }) => status?.device?.approvalsOnly ?? false);
