import { create } from 'zustand';
import type { WorkspaceId } from '../../shared/contract/ids';
import { isPhone, useIsPhone } from '../ui';

export interface PageRoute {
  kind: 'page';
  name: string;
  params: object;
  /** The workspace that the page is about, where new work then starts. */
  workspaceId?: WorkspaceId | null;
}

export type StageRoute = { kind: 'panels' } | PageRoute;

/** Where the operator is. A desktop always shows the inbox and the rail, and a phone shows one route at a time. */
export type Route = { kind: 'inbox' } | { kind: 'rail' } | StageRoute;

/** A typed name for a page. It stands apart from the page's view, so that linking to a page does not load it. */
export interface PageLink<Params> {
  name: string;
  to: (params: Params, workspaceId?: WorkspaceId | null) => PageRoute;
}

export const pageLink = <Params extends object>(name: string): PageLink<Params> => ({
  name,
  to: (params, workspaceId) => ({ kind: 'page', name, params, workspaceId }),
});

interface RouteState {
  route: Route;
  /** The latest route that the stage draws, or null before the first. */
  stage: StageRoute | null;
}

export const useRoute = create<RouteState>(() => ({ route: { kind: 'inbox' }, stage: null }));

const isOnStage = (route: Route): route is StageRoute => route.kind === 'panels' || route.kind === 'page';

export const screenOf = (route: Route): 'inbox' | 'rail' | 'stage' => (isOnStage(route) ? 'stage' : route.kind);

export function navigate(route: Route): void {
  // Each screen of a phone is a step in the browser's history, so that Back does not leave the app.
  if (isPhone() && screenOf(route) !== screenOf(useRoute.getState().route)) history.pushState(screenOf(route), '');
  useRoute.setState(isOnStage(route) ? { route, stage: route } : { route });
}

/** The page that covers the panels, if any. */
export const currentPage = ({ stage }: RouteState = useRoute.getState()): PageRoute | undefined =>
  stage?.kind === 'page' ? stage : undefined;

addEventListener('popstate', ({ state }) =>
  useRoute.setState(({ stage }) => ({
    route: (state === 'stage' && stage) || { kind: state === 'rail' ? 'rail' : 'inbox' },
  })),
);
useIsPhone.subscribe(() => useRoute.setState({ route: { kind: 'inbox' } }));
