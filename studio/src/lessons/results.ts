// The words and the row for a test's result. An answer that is only slow is never called wrong.

import { make } from "../dom.ts";
import { showError } from "../notices.ts";
import type { TestResult } from "../protocol.ts";
import type { Studio } from "../studio.ts";

const VERDICTS = {
  passed: { mark: "✓", label: "Passed" },
  slow: { mark: "◷", label: "Slow" },
  wrong: { mark: "✗", label: "Failed" },
};

function verdict({ failure }: TestResult): keyof typeof VERDICTS {
  if (!failure) return "passed";
  return failure.isOverBudget ? "slow" : "wrong";
}

function message({ failure }: TestResult): string {
  if (!failure) return "";
  return failure.isOverBudget ? "right, but over par" : failure.message;
}

function cost({ cycles, budget }: TestResult): string {
  const spent = `${cycles.toLocaleString("en")} ${cycles === 1 ? "cycle" : "cycles"}`;
  return budget === null ? spent : `${spent}, par ${budget.toLocaleString("en")}`;
}

export function summarise(results: TestResult[]): string {
  const verdicts = results.map(verdict);
  const passed = verdicts.filter((each) => each === "passed").length;
  if (results.length === 0) return "There are none to run.";
  if (verdicts.includes("wrong")) return `${passed} of ${results.length} pass.`;
  if (verdicts.includes("slow")) return "Right, but over par. Can you do it in fewer cycles?";
  const isUnderPar = results.every(({ cycles, budget }) => budget !== null && cycles < budget);
  return isUnderPar ? "★ All pass, and under par!" : "★ All pass. Well done!";
}

export function describe(result: TestResult): string {
  return `${result.name}: ${message(result)}. ${cost(result)}.`;
}

export function resultRow(result: TestResult, studio: Studio): HTMLElement {
  const { mark, label } = VERDICTS[verdict(result)];
  const { file, line } = result.failure ?? result;
  const jump = make(
    "button",
    {
      className: "jump",
      title: `Go to line ${line}`,
      onclick: () => studio.emit("reveal", { file, line, start: 0, end: 0 }),
    },
    `${result.name} `,
    make("span", { className: "message" }, message(result)),
  );
  const step = make(
    "button",
    { ariaLabel: `Step through it: ${result.name}`, onclick: () => studio.restart(result.name).catch(showError) },
    "Step through it",
  );
  return make(
    "li",
    { className: verdict(result) },
    make("span", { className: "mark", role: "img", ariaLabel: label }, mark),
    jump,
    make("span", { className: "cost", title: "Each word takes some cycles. Par is how many a good answer needs." }, cost(result)),
    step,
  );
}
