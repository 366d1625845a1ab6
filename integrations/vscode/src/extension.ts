import { workspace } from 'vscode';
import { LanguageClient } from 'vscode-languageclient/node';

let client: LanguageClient | undefined;

export async function activate(): Promise<void> {
    const settings = workspace.getConfiguration('sec');
    client = new LanguageClient(
        'sec',
        'Sec',
        { command: settings.get('path', 'secc'), args: ['lsp'] },
        {
            documentSelector: [{ language: 'sec' }],
            initializationOptions: settings,
            synchronize: { configurationSection: 'sec' },
        },
    );
    await client.start();
}

export async function deactivate(): Promise<void> {
    await client?.stop();
}
