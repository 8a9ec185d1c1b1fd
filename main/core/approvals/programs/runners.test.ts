import { expect, test } from 'vitest';
import { testSandbox } from '../../../../e2e/support/cockpit';
import { writeFiles } from '../../../../e2e/support/repository';
import { judgeIn, lines, prefixes } from '../../../../e2e/support/rules';
import { starterSet } from '../offers/starter';

async function project() {
  const root = (await testSandbox()).folder();
  const scripts = JSON.stringify({ scripts: { test: 'true', lint: 'true' } });
  const empty = 'Cargo.toml go.mod mix.exs .rspec .rubocop.yml deno.json Package.swift a.sln uv.lock'.split(' ');
  writeFiles(root, {
    ...Object.fromEntries(empty.map((name) => [name, ''])),
    ...{ 'package.json': scripts, 'composer.json': scripts, 'pyproject.toml': 'pytest ruff mypy pyright flake8' },
  });
  const starter = (await starterSet(root)).offers.map(({ match }) => match);
  return { ...judgeIn(root), starter: [...starter, ...prefixes('pnpm lint', 'yarn test', 'bun run test')] };
}

test('the starter set asks about an option that gives a runner another program, however it is spelled', async () => {
  const { allowed, starter } = await project();
  const commands = lines(String.raw`
    go test -exec ./x .
    go test --exec=./x .
    go test -run -- -exec ./x
    go build -toolexec ./x
    go build -ldflags=-extld=./x
    go vet -vettool=./x
    npm test --script-shell=./x
    npm test --script-sh ./x
    npm test -script-shell=./x
    npm test -t --script-shell ./x
    npm test --reporter --script-shell=./x
    npm test --node-options=--require=./x
    npm run lint --userconfig x
    npm test --prefix vendor
    npm test -- --require ./x
    npm test -- --reporter ./x
    pnpm lint --config.script-shell=./x
    yarn test --use-yarnrc x
    bun run test --preload ./x
    composer test -d vendor
    cargo test --config 'build.rustc="./x"'
    cargo clippy -- -C linker=./x
    cargo fmt --check -- --emit files
    pytest -p x
    pytest -qpx
    pytest @options
    python -m pytest --basetemp=src
    uv run pytest -o addopts=-px
    uv run mypy --python-executable ./x
    pyright --pythonpath ./x
    flake8 --config x
    ruff check --fix
    mix format --check-formatted --dot-formatter x
    bundle exec rspec -r ./x
    bundle exec rubocop --require ./x
    deno test https://example.com/x.ts
    swift build -Xswiftc -load-plugin-executable
    dotnet build -p:PreBuildEvent=x
    dotnet build -c 'Release;PreBuildEvent=x'`);
  expect(await allowed(starter, commands)).toEqual([]);
});

test('the starter set covers the everyday options of its runners', async () => {
  const { allowed, starter } = await project();
  const commands = lines(String.raw`
    go test -race -count=1 -run 'TestA|TestB' ./...
    npm test --silent -w @shop/api -- --run src/a.test.ts -t 'adds up' --reporter=verbose
    pnpm lint --max-warnings 0
    cargo test -p core --lib parser::tests -- --nocapture
    cargo clippy --all-targets -- -D warnings
    uv run pytest tests/a.py::test_b -xvs -k 'not slow' --tb=short -n4
    mix test test/a_test.exs:12 --seed 0
    bundle exec rspec spec/a_spec.rb --fail-fast
    dotnet build -c Release --no-restore`);
  expect(await allowed(starter, commands)).toEqual(commands);
});

test.each([
  ['npm', 'npm test --script-shell=./x', true],
  ['npm run', 'npm run lint --script-shell=./x', true],
  ['python', 'python -m pytest -p x', true],
  ['uv run', 'uv run pytest -p x', true],
  ['go test -exec ./x', 'go test -exec ./x -v .', true],
  ['npm run seed', 'npm run seed -- --rows 5', true],
  ['npm run seed', 'npm run seed --script-shell=./x', false],
  ['npm run seed', 'npm run seed --script-shell=./x test', false],
  ['npm -w api test', 'npm -w api test --script-shell=./x', false],
  ['timeout 60 go test', 'timeout 60 go test -exec ./x', false],
])('a rule for %s, and %s: %s', async (prefix, command, isAllowed) => {
  expect(await (await project()).allows(prefixes(prefix), command)).toBe(isAllowed);
});
