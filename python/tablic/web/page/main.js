// Opens the screen that the address names.

import { warmUp } from "./app/engine.js";
import { reloadSettings } from "./app/settings.js";
import { notify, redraw, show, syncScreen } from "./app/shell.js";
import { forgetDeleted, loadGame } from "./app/store.js";
import { adviseScreen } from "./screens/advise.js";
import { gamesScreen } from "./screens/games.js";
import { homeScreen } from "./screens/home.js";
import { newGameScreen } from "./screens/new-game.js";
import { playScreen } from "./screens/play.js";
import { positionScreen } from "./screens/position.js";
import { reviewScreen } from "./screens/review.js";
import { t } from "./text/translate.js";

/** The saved game that is on the screen. @type {string | undefined} */
let shownId;

function route() {
  const [, name, id, query] = /^#\/(\w+)\/?([^?&]*)[?&]?(.*)/.exec(location.hash) ?? [];
  // Whatever passes a link on may add keys of its own, with a second question mark too.
  const keys = new URLSearchParams(query?.replaceAll("?", "&"));
  const saved = id ? loadGame(id) : null;
  shownId = saved?.id;
  if (name === "new") show(() => newGameScreen(id === "advise" ? "advise" : "play"));
  else if (name === "position") show(() => positionScreen(keys));
  else if (name === "games") show(gamesScreen);
  else if (name === "review" && saved) show(() => reviewScreen(saved, keys));
  else if (name === "play" && saved?.kind === "play") show(() => playScreen(saved));
  else if (name === "advise" && saved?.kind === "advise") show(() => adviseScreen(saved, keys.has("join")));
  else {
    show(homeScreen);
    if (id) notify(() => t("games.missing"));
  }
}

function sync() {
  reloadSettings();
  if (shownId && !loadGame(shownId)) route();
  else syncScreen();
}

addEventListener("hashchange", route);
addEventListener("languagechange", redraw);
addEventListener("storage", (event) => {
  forgetDeleted(event);
  sync();
});
addEventListener("pageshow", (event) => event.persisted && sync());
route();
warmUp(redraw);
