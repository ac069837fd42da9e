// Starts the language server, and gives its commands a place in the editor.
import * as path from "node:path";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

interface Material {
  uri: string;
  isPicked: boolean;
}

interface Listing {
  uri: string;
  text: string;
}

const listingScheme = "spvmix-listing";
const materialKey = "material";

let client: LanguageClient | undefined;

function programPath(): string {
  return vscode.workspace.getConfiguration("spvmix").get<string>("path") || "spvmix";
}

async function ask<Result>(command: string, uri?: string): Promise<Result> {
  if (!client?.isRunning()) throw new Error("The spvmix server is not running. Check the setting spvmix.path.");
  return client.sendRequest<Result>("workspace/executeCommand", { command, arguments: uri ? [uri] : [] });
}

function activeUri(): string {
  const uri = vscode.window.activeTextEditor?.document.uri;
  if (!uri) throw new Error("Open a shader or a composition first.");
  // A listing stands for the file that it was made from.
  return uri.scheme === listingScheme ? uri.query : uri.toString();
}

/** Read-only documents with the text that a command gave. */
class Listings implements vscode.TextDocumentContentProvider {
  private readonly texts = new Map<string, string>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.texts.get(uri.toString()) ?? "";
  }

  async show(command: string, extension: string): Promise<void> {
    const listing = await ask<Listing>(command, activeUri());
    const name = path.posix.basename(vscode.Uri.parse(listing.uri).path);
    const uri = vscode.Uri.from({ scheme: listingScheme, path: `/${name}.${extension}`, query: listing.uri });
    this.texts.set(uri.toString(), listing.text);
    this.changed.fire(uri);
    await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
  }
}

class Session {
  private readonly status = vscode.window.createStatusBarItem(vscode.StatusBarAlignment.Right);

  constructor(private readonly context: vscode.ExtensionContext) {
    this.status.command = "spvmix.pickMaterial";
    this.status.tooltip = "The material that spvmix shows link results for";
    context.subscriptions.push(this.status);
  }

  async restart(): Promise<void> {
    await deactivate();
    const languages = ["sdsl", "sksl", "json", "jsonc"];
    if (vscode.workspace.getConfiguration("spvmix").get<boolean>("hlsl")) languages.push("hlsl");
    const documentSelector = languages.flatMap((language) => ["file", "untitled"].map((scheme) => ({ language, scheme })));
    // Windows looks for a program in the working folder first, so that must not be the workspace's.
    const server = { command: programPath(), args: ["lsp"], options: { cwd: this.context.extensionPath } };
    client = new LanguageClient("spvmix", "spvmix", server, { documentSelector });
    try {
      await client.start();
    } catch {
      void this.offerSettings();
      return;
    }
    const remembered = this.context.workspaceState.get<string>(materialKey);
    const materials = await ask<Material[]>("spvmix.listMaterials");
    if (materials.some((material) => material.uri === remembered)) {
      await this.setMaterial(remembered);
    } else {
      this.showStatus(materials.find((material) => material.isPicked)?.uri);
    }
  }

  async pickMaterial(): Promise<void> {
    const items = (await ask<Material[]>("spvmix.listMaterials")).map((material) => {
      const uri = vscode.Uri.parse(material.uri);
      return { label: path.posix.basename(uri.path), description: vscode.workspace.asRelativePath(uri), uri: material.uri };
    });
    const active = vscode.window.activeTextEditor?.document;
    const own = active && ["sdsl", "sksl", "hlsl"].includes(active.languageId) ? [{ label: "This file", uri: activeUri() }] : [];
    const picked = await vscode.window.showQuickPick([...items, ...own, { label: "None", uri: undefined }], {
      placeHolder: "The material to show link results for",
      matchOnDescription: true,
    });
    if (picked) await this.setMaterial(picked.uri);
  }

  async startViewer(): Promise<void> {
    const args = await ask<string[]>("spvmix.viewerArguments", activeUri());
    // The program is the terminal's own process, so no shell reads the arguments.
    const execution = new vscode.ProcessExecution(programPath(), args, { cwd: this.context.extensionPath });
    await vscode.tasks.executeTask(new vscode.Task({ type: "process" }, vscode.TaskScope.Workspace, "viewer", "spvmix", execution));
  }

  private async setMaterial(uri: string | undefined): Promise<void> {
    await ask("spvmix.setMaterial", uri);
    await this.context.workspaceState.update(materialKey, uri);
    this.showStatus(uri);
  }

  private showStatus(uri: string | undefined): void {
    this.status.text = `$(symbol-color) ${uri ? path.posix.basename(vscode.Uri.parse(uri).path) : "No material"}`;
    this.status.show();
  }

  private async offerSettings(): Promise<void> {
    const choice = await vscode.window.showErrorMessage(`Cannot start '${programPath()}'.`, "Set its path");
    if (choice) await vscode.commands.executeCommand("workbench.action.openSettings", "spvmix.path");
  }
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const session = new Session(context);
  const listings = new Listings();
  const commands: Record<string, () => Promise<void>> = {
    "spvmix.pickMaterial": () => session.pickMaterial(),
    "spvmix.showSpirv": () => listings.show("spvmix.spirv", "spvasm"),
    "spvmix.showGlsl": () => listings.show("spvmix.glsl", "glsl"),
    "spvmix.showExplanation": () => listings.show("spvmix.explain", "txt"),
    "spvmix.startViewer": () => session.startViewer(),
    "spvmix.restart": () => session.restart(),
  };
  context.subscriptions.push(
    ...Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(name, run)),
    vscode.workspace.registerTextDocumentContentProvider(listingScheme, listings),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("spvmix.path") || event.affectsConfiguration("spvmix.hlsl")) void session.restart();
    }),
  );
  await session.restart();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
  client = undefined;
}
