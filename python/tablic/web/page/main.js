// Opens the screen that the address names.

import { warmUp } from "./app/engine.js";
import { reloadSettings } from "./app/settings.js";
import { notify, redraw, show, syncScreen } from "./app/shell.js";
import { loadGame } from "./app/store.js";
import { adviseScreen } from "./screens/advise.js";
import { gamesScreen } from "./screens/games.js";
import { homeScreen } from "./screens/home.js";
import { newGameScreen } from "./screens/new-game.js";
import { playScreen } from "./screens/play.js";
import { positionScreen } from "./screens/position.js";
import { reviewScreen } from "./screens/review.js";
import { t } from "./text/translate.js";

function route() {
  const [, name, id, query] = /^#\/(\w+)\/?([^?]*)\??(.*)/.exec(location.hash) ?? [];
  const saved = id ? loadGame(id) : null;
  if (name === "new") show(() => newGameScreen(id === "advise" ? "advise" : "play"));
  else if (name === "position") show(() => positionScreen(new URLSearchParams(query)));
  else if (name === "games") show(gamesScreen);
  else if (name === "review" && saved) show(() => reviewScreen(saved));
  else if (name === "play" && saved?.kind === "play") show(() => playScreen(saved));
  else if (name === "advise" && saved?.kind === "advise") show(() => adviseScreen(saved, query === "join"));
  else {
    show(homeScreen);
    if (id) notify(() => t("games.missing"));
  }
}

function sync() {
  reloadSettings();
  syncScreen();
}

addEventListener("hashchange", route);
addEventListener("languagechange", redraw);
addEventListener("storage", sync);
addEventListener("pageshow", (event) => event.persisted && sync());
route();
warmUp(redraw);
