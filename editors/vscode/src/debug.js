// Starts `retrovm dap`, on the open file if there is no launch configuration.

import { dirname } from "node:path";
import * as vscode from "vscode";
import { findProgram, report } from "./program.js";

const THREAD = 1; // The adapter has just the one.

/**
 * @param {vscode.WorkspaceFolder | undefined} folder
 * @param {vscode.DebugConfiguration} given is empty when there is no launch.json
 */
function resolveDebugConfiguration(folder, given) {
  try {
    findProgram(folder);
  } catch (error) {
    report(error);
    return undefined;
  }
  /** @type {string[]} */
  const args = vscode.workspace.getConfiguration("retrovm", folder).get("runOptions", []);
  if (given.type) return { args, ...given };

  const document = vscode.window.activeTextEditor?.document;
  if (!document || document.isUntitled) {
    vscode.window.showErrorMessage("retrovm debugs a file. Open one, or save this one first.");
    return undefined;
  }
  const program = document.uri.fsPath;
  // `given` may still hold noDebug, from Run Without Debugging.
  return { ...given, type: "retrovm", request: "launch", name: "retrovm", program, args };
}

/** @param {vscode.DebugSession} session */
function createDebugAdapterDescriptor({ workspaceFolder, configuration }) {
  const cwd = workspaceFolder?.uri.fsPath ?? dirname(configuration.program ?? ".");
  return new vscode.DebugAdapterExecutable(findProgram(workspaceFolder), ["dap"], { cwd });
}

/**
 * VS Code's own buttons step only by lines and by instructions.
 * @param {"stepIn" | "stepBack"} request
 */
function stepWord(request) {
  const session = vscode.debug.activeDebugSession;
  return session?.customRequest(request, { threadId: THREAD, granularity: "statement" });
}

/** @param {vscode.ExtensionContext} context */
export function offerDebugging(context) {
  context.subscriptions.push(
    vscode.debug.registerDebugConfigurationProvider("retrovm", { resolveDebugConfiguration }),
    vscode.debug.registerDebugAdapterDescriptorFactory("retrovm", { createDebugAdapterDescriptor }),
    vscode.commands.registerCommand("retrovm.stepWord", () => stepWord("stepIn")),
    vscode.commands.registerCommand("retrovm.stepWordBack", () => stepWord("stepBack")),
  );
}
