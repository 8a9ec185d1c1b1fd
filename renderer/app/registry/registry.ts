import type { ComponentType } from 'react';
import { ACTION_IDS } from '../../../shared/features/preferences/actions';
import type { Action } from '../../ui';
import type { CardKind, Feature, GlobalAction, Menus, Page, PanelKind, SettingsProps, WorkspaceTab } from './feature';

interface Registry {
  features: Feature[];
  pages: Map<string, Page>;
  panels: Map<string, PanelKind>;
  cards: Map<string, CardKind>;
  actions: Map<string, GlobalAction>;
  workspaceTabs: Map<string, WorkspaceTab>;
  settings: Map<string, ComponentType<SettingsProps>>;
}

let current: Registry | undefined;

/** Throws if two features use one name, or if a global action has no feature. */
function buildRegistry(features: Feature[]): Registry {
  function collect<Value>(entriesOf: (feature: Feature) => [string, Value][]): Map<string, Value> {
    const all = new Map<string, Value>();
    for (const [name, value] of features.flatMap(entriesOf)) {
      if (all.has(name)) throw new Error(`Two features register “${name}”.`);
      all.set(name, value);
    }
    return all;
  }
  const actions = collect(({ actions = {} }) => Object.entries(actions));
  for (const id of ACTION_IDS) lookUp(actions, id);
  return {
    features,
    actions,
    pages: collect(({ pages = [] }) => pages.map((page) => [page.name, page])),
    panels: collect(({ panels = {} }) => Object.entries(panels)),
    cards: collect(({ cards = {} }) => Object.entries(cards)),
    workspaceTabs: collect(({ workspaceTabs = {} }) => Object.entries(workspaceTabs)),
    settings: collect(({ settings = {} }) => Object.entries(settings)),
  };
}

export const registerFeatures = (features: Feature[]): void => void (current = buildRegistry(features));

export function registry(): Registry {
  if (!current) throw new Error('The registry was read before the features were registered.');
  return current;
}

export function lookUp<Value>(registered: Map<string, Value>, name: string): Value {
  const value = registered.get(name);
  if (!value) throw new Error(`No feature registers “${name}”.`);
  return value;
}

export function menu<Name extends keyof Menus>(name: Name, subject: Menus[Name]): Action[] {
  const items = registry()
    .features.flatMap(({ menus }) => menus?.[name]?.(subject) ?? [])
    .filter((item) => !!item);
  return (['first', undefined, 'last'] as const).flatMap((place) => items.filter((item) => item.place === place));
}
