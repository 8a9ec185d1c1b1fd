import { useState, type ReactElement } from 'react';
import { FONT_SIZES, type Preferences } from '../../../shared/features/preferences/model';
import { setPreferences, useReplica } from '../../data';
import { Select, TextField } from '../../ui';

const THEMES: [Preferences['terminalTheme'], string][] = [
  ['window', 'Match the window'],
  ['light', 'Light'],
  ['dark', 'Dark'],
  ['solarized-light', 'Solarized light'],
  ['solarized-dark', 'Solarized dark'],
  ['high-contrast', 'High contrast'],
];
const RENDERERS: [Preferences['renderer'], string][] = [
  ['auto', 'WebGL, if there is a GPU'],
  ['webgl', 'WebGL'],
  ['dom', 'Without WebGL'],
];
const SIZES = Array.from({ length: FONT_SIZES.most - FONT_SIZES.least + 1 }, (_size, index): [string, string] => [
  String(FONT_SIZES.least + index),
  `${FONT_SIZES.least + index} px`,
]);

function TextSetting(props: {
  name: 'fontFamily' | 'editor' | 'terminalApp';
  label: string;
  placeholder: string;
}): ReactElement {
  const { name, label, placeholder } = props;
  // What is saved is trimmed, which would eat a space as it is typed.
  const [text, setText] = useState(useReplica.getState().preferences[name]);
  return (
    <TextField
      {...{ label, placeholder }}
      spellCheck={false}
      maxLength={1_000}
      value={text}
      onChange={(typed) => {
        setText(typed);
        setPreferences({ [name]: typed });
      }}
    />
  );
}

export function TerminalSettings(): ReactElement {
  const { terminalTheme, fontSize, renderer } = useReplica((state) => state.preferences);
  return (
    <div className="two-columns">
      <TextSetting name="fontFamily" label="Font" placeholder="JetBrains Mono" />
      <Select
        label="Font size"
        value={String(fontSize)}
        choices={SIZES}
        onChange={(size) => setPreferences({ fontSize: Number(size) })}
      />
      <Select
        label="Colours"
        value={terminalTheme}
        choices={THEMES}
        onChange={(terminalTheme) => setPreferences({ terminalTheme })}
      />
      <Select
        label="Drawing"
        value={renderer}
        choices={RENDERERS}
        onChange={(renderer) => setPreferences({ renderer })}
      />
      <TextSetting name="editor" label="Editor for file links" placeholder="Automatic, or such as: code" />
      <TextSetting name="terminalApp" label="Your own terminal" placeholder="Automatic, or such as: alacritty -e" />
    </div>
  );
}
