// A browser may delete what a site has stored, as Safari does after seven days without a visit.

import { t } from "../text/translate.js";
import { h } from "./dom.js";
import { savedGames } from "./store.js";

let hasAsked = false;
let isRefused = false;

/** Asks once, when there is a game to lose, since some browsers put the question to the user. @param {() => void} answered */
export async function askToPersist(answered) {
  if (hasAsked || !savedGames().length) return;
  hasAsked = true;
  const isGranted = await navigator.storage?.persist?.().catch(() => false);
  isRefused = !isGranted && !matchMedia("(display-mode: standalone)").matches;
  answered();
}

export function storageWarning() {
  return isRefused && h("p.caveat.storage", {}, t("storage.refused"));
}
