import { simulateScenario } from "../../../services/cluster/simulate.ts";
import { caseScenario } from "../../../services/conformance/case-scenario.ts";
import { CASES } from "../../../services/conformance/cases/index.ts";
import { playCase } from "../../../services/conformance/play-case.ts";

/** Judges an actor on one case in virtual time. The judge sees what it would see of an outside AM. */
export async function judgeSimulated(id, createAm, seed = 1) {
  const each = CASES.find((one) => one.id === id);
  const player = async (scenario, { onEvent, signal }) => {
    const over = new Error("the case is over");
    const watch = (event) => {
      onEvent(event);
      if (signal.aborted) throw over;
    };
    const modes = { recordMessages: true, everyBeat: true, createAm };
    await simulateScenario(scenario, { ...modes, onEvent: watch }).catch((error) => {
      if (error !== over) throw error;
    });
  };
  return playCase(each, { ...caseScenario(each, undefined), seed }, { player, expiryMs: 12_000 });
}
