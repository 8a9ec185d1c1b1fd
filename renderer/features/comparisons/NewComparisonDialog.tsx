import { Plus, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { ASK_MODE } from '../../../shared/features/agents/model';
import { MAX_CANDIDATES } from '../../../shared/features/comparisons/model';
import type { Workspace } from '../../../shared/features/workspaces/model';
import { addSessions, cockpit, navigate, useField, useReplica } from '../../data';
import { AgentHealth, useAgents, useLaunchable } from '../../entities';
import { BareSelect, Button, FormDialog, IconButton, Section, showToast, Switch, TextField } from '../../ui';
import { comparisonPage } from './page';

export default function NewComparisonDialog({ workspace }: { workspace: Workspace }): ReactElement {
  const { path: cwd, host, branch } = workspace;
  const agents = useAgents(host);
  const launchable = useLaunchable(host);
  const [first = '', second = first] = launchable.map(([name]) => name);
  const [prompt, setPrompt] = useField('prompt', '');
  const [chosen, setChosen] = useField<string[]>('with', [first, second]);
  const [asks, setAsks] = useField<boolean>('asks', useReplica.getState().preferences.launchMode === 'ask');

  async function run(): Promise<void> {
    const input = { cwd, prompt: prompt.trim(), with: chosen, mode: asks ? ASK_MODE : undefined };
    const { comparisonId, results, problems } = await cockpit.at(host).call('compare.new', input);
    addSessions(results.map(({ session }) => session));
    for (const problem of problems) showToast('error', `Not started: ${problem}`);
    navigate(comparisonPage.to({ comparisonId }, workspace.id));
  }

  function row(text: string, index: number): ReactElement {
    const [agent = '', ...model] = text.split(':');
    const models = agents.find(({ name }) => name === agent)?.models ?? [];
    const set = (value: string): void => setChosen(chosen.with(index, value));
    return (
      <div key={index} className="inline-form candidate-choice">
        <BareSelect label={`Agent ${index + 1}`} value={agent} choices={launchable} onChange={set} />
        <BareSelect
          label={`Model ${index + 1}`}
          value={model.join(':')}
          choices={[['', 'Default model'], ...models.map(({ value, name }): [string, string] => [value, name])]}
          onChange={(value) => set(value ? `${agent}:${value}` : agent)}
        />
        {chosen.length > 2 && (
          <IconButton label={`Remove agent ${index + 1}`} icon={X} run={() => setChosen(chosen.toSpliced(index, 1))} />
        )}
      </div>
    );
  }

  return (
    <FormDialog
      title={`Compare agents in ${workspace.name}`}
      footnote={`Each in a new worktree from ${branch}`}
      submit={{ label: `Start ${chosen.length}`, busyLabel: 'Starting…', run, disabled: !prompt.trim() }}
    >
      <TextField
        label="Prompt"
        placeholder="What should each do?"
        rows={4}
        value={prompt}
        onChange={setPrompt}
        autoFocus
      />
      <Section title="Agents">
        {chosen.map(row)}
        {chosen.length < MAX_CANDIDATES && (
          <div>
            <Button look="quiet" run={() => setChosen([...chosen, first])}>
              <Plus />
              Add another
            </Button>
          </div>
        )}
      </Section>
      <AgentHealth names={chosen.map((each) => each.split(':')[0])} host={host} />
      <Switch label="Ask me before acting" on={asks} onChange={setAsks} />
    </FormDialog>
  );
}
