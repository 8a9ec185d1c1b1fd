import { HARMLESS, HARMS, risky, valuesOf, type Grammar } from './grammar';

const DELETES: Grammar = { harm: HARMS.infrastructure, safe: '*' };
const RUNS: Grammar = { harm: HARMS.runs, safe: '*' };

const COMPOSE: Grammar = {
  safe: '-f= --file= -p= --project-name= --profile= --env-file=',
  commands: {
    'ps ls logs images top port version pull build start stop restart': HARMLESS,
    config: { safe: '-q --quiet --services --volumes --images --format=' },
    up: { safe: '-d --detach --build --no-build --no-deps --wait --pull=' },
    down: { safe: '--remove-orphans -t= --timeout=', harmful: { [HARMS.infrastructure]: '-v --volumes --rmi=' } },
    'run exec': RUNS,
  },
};

const GH_READING: Grammar = {
  safe: `-R= --repo= --json= -q= --jq= --template= -L= --limit= --state= --author= --assignee= --label= --search= --base=
    --head= --branch= --workflow= --status= --job= --comments --name-only --patch --color= --log --log-failed --watch
    --required --exit-status`,
};
const GH_WRITING: Grammar = {
  safe: `-R= --repo= -t= --title= -b= --body= -F= --body-file= -B= --base= -H= --head= -d --draft -f --fill -l= --label= -a=
    --assignee= -r= --reviewer=`,
  text: '-t --title -b --body',
};

/** Clients of containers, clusters and other services. */
export const SERVICE_PROGRAMS: Record<string, Grammar> = {
  'docker podman': {
    safe: '--context=',
    commands: {
      'ps images logs inspect version info stats top port history diff search pull start stop restart': HARMLESS,
      build: { safe: '-t= --tag= -f= --file= --build-arg= --target= --platform= --no-cache --pull -q --progress=' },
      'container image network volume system builder': {
        commands: { 'ls list inspect logs df info': HARMLESS, 'rm prune': DELETES },
      },
      'rm rmi': DELETES,
      'run exec': RUNS,
      compose: COMPOSE,
    },
  },
  'docker-compose': COMPOSE,
  kubectl: {
    safe: '-n= --namespace= --context=',
    commands: {
      'get describe logs top explain version api-resources events': {
        safe: `-n= --namespace= --context= -A --all-namespaces -o= --output= -l= --selector= --field-selector= -c= --container=
          -f --follow -p --previous -w --watch --tail= --since= --sort-by= --show-labels --no-headers --client`,
      },
      config: { commands: { 'current-context get-contexts': {} } },
      'delete drain': DELETES,
      'exec run debug': RUNS,
    },
  },
  'terraform tofu': {
    wordOptions: true,
    safe: '-chdir',
    commands: {
      'validate show output version providers graph fmt': HARMLESS,
      'init plan': { safe: '-no-color -input -upgrade -backend -var= -var-file= -target= -refresh -detailed-exitcode' },
      state: { commands: { 'list show': HARMLESS } },
      apply: { harm: 'Changes infrastructure', safe: '*' },
      destroy: DELETES,
    },
  },
  helm: { commands: { 'list ls status get history show search version lint': HARMLESS, 'uninstall delete': DELETES } },
  gh: {
    commands: {
      'pr issue run workflow release repo label': {
        safe: '-R= --repo=',
        commands: {
          'list view status diff checks watch': GH_READING,
          'create comment': GH_WRITING,
          delete: { harm: 'Deletes something on GitHub', safe: '*' },
        },
      },
      'search status': { safe: '*', harmful: { [HARMS.runs]: '-w --web' } },
      auth: { commands: { status: {} } },
      // With no field and no method, it only reads.
      api: { safe: '-q= --jq= --paginate -i --include' },
    },
  },
  curl: {
    safe: `-s --silent -S --show-error -f --fail -L --location -i --include -I --head -v --verbose -k --insecure -N -G -H=
      --header= -A= -u= -m= --max-time= --connect-timeout= --retry= --compressed -d= --data= --data-raw= --data-urlencode=
      --json= -X= --request=`,
    harmful: { [HARMS.overwrites]: '-O --remote-name' },
    check: (call) =>
      risky(valuesOf(call, '-X --request').filter(({ text }) => !/^(GET|HEAD|POST|OPTIONS)$/.test(text))),
  },
  wget: { safe: '-q --quiet -S --spider -T= --timeout= -t= --tries= --header=' },
  dropdb: { harm: 'Deletes data from a database', safe: '*' },
};
