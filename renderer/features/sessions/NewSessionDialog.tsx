import { Ellipsis, FolderGit2, GitBranch, GitPullRequest } from 'lucide-react';
import { useCallback, useRef, useState, type KeyboardEvent, type ReactElement } from 'react';
import { ASK_MODE } from '../../../shared/features/agents/model';
import { MAX_ROLE_LENGTH, MAX_TITLE_LENGTH } from '../../../shared/features/sessions/feature';
import type { Worktree } from '../../../shared/features/worktrees/model';
import { hostOf } from '../../../shared/lib/host-ids';
import { currentWorkspaceId, showSession } from '../../app';
import { addSessions, cockpit, openForm, refreshAgentsQuietly, useCommand, useFields, useReplica } from '../../data';
import { AgentHealth, pickFolders, StaleNotice, useAgents } from '../../entities';
import { FormDialog, isPhone, Picker, TextField } from '../../ui';
import {
  agentChoices,
  modeChoices,
  modelChoices,
  useRemembered,
  withLatestHealth,
  workspaceChoices,
} from './launch-choices';
import './new-session.css';
import { useGitHubStart } from './use-github-start';
import { useStartPoint } from './use-start-point';

interface Preset {
  workspaceId?: string;
  agent?: string;
  beside?: boolean;
  /** An existing one to start in. */
  worktree?: Worktree;
}

const NO_TEXT = { prompt: '', title: '', branch: '', base: '', role: '', topic: '' };

// An offline host is reported when the session is started.
const lookForAgents = (workspaceId: string): void => refreshAgentsQuietly(hostOf(workspaceId));

/** A touch keyboard has no Shift+Enter, so there Enter is a new line. */
function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing || isPhone()) return;
  event.preventDefault();
  // A held Enter is still the one that chose this dialog in the palette.
  if (!event.repeat) event.currentTarget.form?.requestSubmit();
}

function NewSessionDialog(preset: Preset): ReactElement {
  const workspaces = useReplica((state) => state.workspaces);
  const [draft, setDraft] = useFields({ ...NO_TEXT, workspaceId: '' });
  const [pickedWorkspace, setPickedWorkspace] = useState(preset.workspaceId);
  const [inView] = useState(currentWorkspaceId);
  const [choices, choose] = useRemembered(preset.agent);
  const [staysInWorktree, setStaysInWorktree] = useState(true);
  const [wantsMore, setWantsMore] = useState(false);
  const [wantsTopic, setWantsTopic] = useState(false);
  const promptBox = useRef<HTMLTextAreaElement>(null);
  const focusPrompt = useCallback((box: HTMLTextAreaElement | null) => {
    promptBox.current = box;
    box?.setSelectionRange(box.value.length, box.value.length);
  }, []);

  // A draft comes back in the workspace that it was written for.
  const workspace = workspaces[pickedWorkspace ?? draft.workspaceId] ?? workspaces[pickedWorkspace ?? inView ?? ''];
  const { id: workspaceId = '', path: cwd, branch: base, setup, host } = workspace ?? {};
  const usualAgents = useAgents(host);
  // A folder can have agents of its own, as with nvm or mise.
  const inFolder = useCommand('agent.list', { cwd }, { host, enabled: cwd !== undefined, placeholderData: undefined });
  const agents = inFolder.data?.map((each) => withLatestHealth(each, usualAgents)) ?? usualAgents;
  const found = agents.filter(({ program, needsProfile }) => program !== null && !needsProfile);
  const agent = found.find(({ name }) => name === choices.launchAgent) ?? found[0];
  const models = agent ? modelChoices(agent) : [];
  const model = models.find(({ value }) => value === choices.launchModels[agent?.name ?? ''])?.value ?? '';
  const modes = agent ? modeChoices(agent) : [];
  const mode = (modes.find(({ value }) => value === choices.launchMode) ?? modes[0])?.value ?? 'own';
  const offered = preset.worktree?.workspaceId === workspaceId ? preset.worktree : undefined;
  const inherited = staysInWorktree ? offered : undefined;
  const canBranch = !inherited && Boolean(base);
  const showsTopic = canBranch && (wantsTopic || Boolean(draft.topic));
  const hasTopic = showsTopic && Boolean(draft.topic.trim());
  const worktree = canBranch && (choices.launchWorktree || hasTopic);
  const takesCommand = agent?.takesTurns === false;
  // Text that will be used is never out of sight.
  const showsMore = wantsMore || Boolean(draft.title || draft.role || (worktree && (draft.branch || draft.base)));
  const startPoint = useStartPoint(workspace, draft, worktree && showsMore);

  const write = (text: Partial<typeof NO_TEXT>): void => setDraft({ ...text, workspaceId });
  const field = (name: 'title' | 'branch' | 'base' | 'role'): { value: string; onChange: (value: string) => void } => ({
    value: draft[name],
    onChange(value) {
      setWantsMore(true);
      write({ [name]: value });
    },
  });
  function writeTopic(topic: string): void {
    setWantsTopic(true);
    write({ topic });
  }
  const github = useGitHubStart(workspace, { value: draft.topic, onChange: writeTopic }, showsTopic);
  function pickWorkspace(id: string): void {
    setPickedWorkspace(id);
    if (draft.workspaceId) setDraft({ workspaceId: id });
    lookForAgents(id);
  }

  async function start(): Promise<void> {
    if (!agent || cwd === undefined) return;
    const input = {
      agent: agent.name,
      cwd: inherited ? (inherited.cwd ?? inherited.path) : cwd,
      prompt: draft.prompt.trim() || undefined,
      title: draft.title.trim() || undefined,
      role: draft.role.trim() || undefined,
      model: model || undefined,
      mode: mode === 'ask' ? ASK_MODE : undefined,
    };
    const session = await (hasTopic
      ? github.start({ ...input, branch: draft.branch.trim() || undefined, base: draft.base.trim() || undefined })
      : cockpit.at(host).call('session.new', { ...input, worktree, ...(worktree && startPoint.input) }));
    cockpit.notify('preferences.set', { launchWorkspace: workspaceId });
    choose({ launchAgent: agent.name });
    // A host's event may come after its reply.
    addSessions([session]);
    showSession(session.id, undefined, { beside: preset.beside });
  }

  return (
    <FormDialog
      title="New session"
      footnote={
        inherited
          ? `In the worktree of ${inherited.branch}`
          : base && (hasTopic ? github.note : worktree ? startPoint.note : `In your checkout, on ${base}`)
      }
      submit={{
        label: 'Start',
        busyLabel: worktree && setup ? 'Setting up…' : 'Starting…',
        run: start,
        disabled: !agent || !cwd,
      }}
    >
      <textarea
        ref={focusPrompt}
        className="prompt-box"
        aria-label="Prompt"
        data-command={takesCommand}
        placeholder={
          takesCommand
            ? 'A command to run, or nothing'
            : hasTopic
              ? 'Anything to add?'
              : `What should ${agent?.label ?? 'it'} do? Leave this empty to start it blank.`
        }
        autoFocus
        spellCheck={!takesCommand}
        value={draft.prompt}
        onChange={({ target }) => write({ prompt: target.value })}
        onKeyDown={submitOnEnter}
      />
      <div className="launch-choices">
        <Picker
          label="Workspace"
          value={workspaceId}
          choices={workspaceChoices(Object.values(workspaces))}
          onChange={pickWorkspace}
          thenFocus={promptBox}
        />
        <Picker
          label="Agent"
          value={agent?.name ?? ''}
          choices={agentChoices(agents)}
          onChange={(launchAgent) => choose({ launchAgent })}
          thenFocus={promptBox}
        />
        <Picker
          label="Model"
          value={model}
          choices={models}
          onChange={(chosen) => agent && choose({ launchModels: { ...choices.launchModels, [agent.name]: chosen } })}
          thenFocus={promptBox}
        />
        <Picker
          label="Permissions"
          value={mode}
          choices={modes}
          onChange={(launchMode) => choose({ launchMode })}
          thenFocus={promptBox}
        />
        {offered && (
          <button
            type="button"
            className="picker"
            aria-pressed={staysInWorktree}
            title="Work in this worktree"
            onClick={() => {
              setStaysInWorktree(!staysInWorktree);
              promptBox.current?.focus();
            }}
          >
            <FolderGit2 />
            <span className="truncate">{offered.branch}</span>
          </button>
        )}
        {base && !inherited && (
          <button
            type="button"
            className="picker"
            aria-pressed={worktree}
            title={`Work in a new worktree, from ${base}`}
            onClick={() => {
              choose({ launchWorktree: !worktree });
              promptBox.current?.focus();
            }}
          >
            <GitBranch />
            Worktree
          </button>
        )}
        {canBranch && (
          <button
            type="button"
            className="picker"
            aria-label="From GitHub"
            aria-pressed={showsTopic}
            title="Start from an issue or a pull request on GitHub"
            onClick={() => {
              setWantsTopic(!showsTopic);
              if (draft.topic) write({ topic: '' });
            }}
          >
            <GitPullRequest />
          </button>
        )}
        <button
          type="button"
          className="picker"
          aria-label="More options"
          aria-expanded={showsMore}
          title="Title, role, branch and base"
          onClick={() => setWantsMore(!showsMore)}
        >
          <Ellipsis />
        </button>
      </div>
      {github.view}
      {showsMore && (
        <div className="launch-more">
          <TextField label="Title" placeholder="From the prompt" maxLength={MAX_TITLE_LENGTH} {...field('title')} />
          <TextField label="Role" placeholder="None" maxLength={MAX_ROLE_LENGTH} {...field('role')} />
          {worktree && (
            <>
              <TextField
                label="Branch"
                placeholder="New or existing"
                list="branches"
                spellCheck={false}
                {...field('branch')}
              />
              <TextField label="Base" placeholder={base ?? ''} list="branches" spellCheck={false} {...field('base')} />
              <datalist id="branches">
                {startPoint.names.map((name) => (
                  <option key={name} value={name} />
                ))}
              </datalist>
            </>
          )}
        </div>
      )}
      <AgentHealth names={[agent?.name]} host={host} />
      <StaleNotice host={host} effect="Nothing can be started there." />
    </FormDialog>
  );
}

/** With no workspace yet, it asks for one first. */
export function openNewSession(preset: Preset = {}): Promise<void> {
  const workspaceId = preset.workspaceId ?? currentWorkspaceId();
  if (workspaceId === undefined) return pickFolders();
  lookForAgents(workspaceId);
  return openForm(<NewSessionDialog {...preset} />, { owner: '', name: 'new session' });
}
