import { Check, ChevronDown, type LucideIcon } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import { useRef, type ReactElement, type RefObject } from 'react';
import './picker.css';

export interface PickerChoice<Value> {
  value: Value;
  label: string;
  hint?: string;
  icon: LucideIcon;
  disabled?: boolean;
}

interface Props<Value> {
  label: string;
  value: Value;
  choices: PickerChoice<Value>[];
  onChange: (value: Value) => void;
  /** Takes the keyboard after a choice, in place of the picker. */
  thenFocus: RefObject<HTMLElement | null>;
}

/** A small button that shows one choice, and opens a menu of the others with what each means. */
export function Picker<Value extends string>(props: Props<Value>): ReactElement | null {
  const { label, value, choices, onChange, thenFocus } = props;
  const wasChosen = useRef(false);
  const current = choices.find((choice) => choice.value === value);
  if (!current) return null;

  function choose(chosen: string): void {
    wasChosen.current = true;
    onChange(chosen as Value);
  }
  function passFocus(event: Event): void {
    if (!wasChosen.current) return;
    wasChosen.current = false;
    event.preventDefault();
    thenFocus.current?.focus();
  }

  return (
    <DropdownMenu.Root>
      <DropdownMenu.Trigger className="picker" aria-label={`${label}: ${current.label}`} title={current.hint}>
        <current.icon />
        <span className="truncate">{current.label}</span>
        <ChevronDown />
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className="floating menu"
          align="start"
          sideOffset={4}
          collisionPadding={8}
          onCloseAutoFocus={passFocus}
        >
          <DropdownMenu.RadioGroup value={value} onValueChange={choose}>
            {choices.map((choice) => (
              <DropdownMenu.RadioItem
                key={choice.value}
                className="menu-item picker-item"
                value={choice.value}
                textValue={choice.label}
                disabled={choice.disabled}
              >
                <choice.icon />
                <span>
                  <span>{choice.label}</span> <small>{choice.hint}</small>
                </span>
                <Check />
              </DropdownMenu.RadioItem>
            ))}
          </DropdownMenu.RadioGroup>
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
