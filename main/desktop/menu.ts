import { Menu } from 'electron';

/** macOS needs a menu for copy, paste and quit. Elsewhere the default one would take Ctrl-R and Ctrl-W from shells. */
export function installMenu(): void {
  const roles = ['appMenu', 'editMenu', 'windowMenu'] as const;
  Menu.setApplicationMenu(
    process.platform === 'darwin' ? Menu.buildFromTemplate(roles.map((role) => ({ role }))) : null,
  );
}
