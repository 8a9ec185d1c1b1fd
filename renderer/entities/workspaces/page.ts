import { navigate, pageLink } from '../../data';

/** Without an id, it shows the first workspace. `tab` is the name of a registered workspace tab. */
export const workspacePage = pageLink<{ id?: string; tab?: string }>('workspace');

export const showWorkspace = (id: string | null, tab?: string): void =>
  navigate(workspacePage.to({ id: id ?? undefined, tab }, id));
