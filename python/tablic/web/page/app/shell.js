// What surrounds every screen: the bar, notices, the sheet that slides over it, and what a screen reader is told.

import { button, iconButton, selectField } from "../parts/controls.js";
import { failureText } from "../text/phrases.js";
import { language, t } from "../text/translate.js";
import { byId, h, patchChildren } from "./dom.js";
import { lacksWeights, loading } from "./engine.js";
import { guardFreshControls, reachableControls } from "./fresh.js";
import { askToPersist, storageWarning } from "./persistence.js";
import { changeSettings, OPTIONS, settings } from "./settings.js";
import { hasUnsaved } from "./store.js";

/** @typedef {import("./dom.js").Child} Child */
/**
 * @typedef {object} Page One screen.
 * @property {string} name
 * @property {() => string} title
 * @property {() => Child} render
 * @property {() => Child} [menu] Its own part of the menu.
 * @property {() => void} [sync] Called when another tab has saved something.
 * @property {() => void} [close]
 */

const dialog = /** @type {HTMLDialogElement} */ (byId("sheet"));
const darkness = matchMedia("(prefers-color-scheme: dark)");
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {Page | null} */
let screen = null;
/** @type {{title: () => string, render: () => Child} | null} */
let sheet = null;
/** @type {{render: () => Child, retry?: () => unknown} | null} */
let notice = null;
let isDue = false;

darkness.onchange = redraw;
dialog.onclose = () => {
  if (!dialog.open) closeSheet();
};
dialog.onclick = (/** @type {Event} */ event) => {
  if (event.target === dialog) closeSheet();
};

/** @param {() => Page} open */
export function show(open) {
  const isFirst = !screen;
  screen?.close?.();
  sheet = notice = null;
  screen = open();
  draw();
  guardFreshControls([]);
  scrollTo(0, 0);
  if (!isFirst) byId("title").focus();
}

export function syncScreen() {
  screen?.sync?.();
  redraw();
}

/** Draws once, however often it is called in one go. */
export function redraw() {
  if (!isDue) queueMicrotask(draw);
  isDue = true;
}

/** @param {() => string} title @param {() => Child} render */
export function openSheet(title, render) {
  sheet = { title, render };
  redraw();
}

export function closeSheet() {
  sheet = null;
  redraw();
}

/** Shows a message until it is dismissed. @param {() => Child} render @param {() => unknown} [retry] */
export function notify(render, retry) {
  notice = { render, retry };
  closeSheet();
}

export function dismissNotice() {
  notice = null;
  redraw();
}

/** @param {() => unknown} retry */
export function isOnNotice(retry) {
  return notice?.retry === retry;
}

/** @param {unknown} error @param {() => unknown} [retry] */
export function report(error, retry) {
  notify(() => failureText(error), retry);
}

/** Tells a screen reader. @param {string} text */
export function announce(text) {
  const log = byId(sheet ? "sheet-spoken" : "spoken"); // Nothing behind an open sheet is read out.
  log.append(h("p", {}, text));
  if (log.children.length > 8) log.children[0].remove();
}

function draw() {
  isDue = false;
  if (!screen) return;
  const focused = document.activeElement;
  const [places, controls] = [cardPlaces(), reachableControls()];
  document.documentElement.lang = language();
  document.documentElement.dataset.theme =
    settings.theme !== "auto" ? settings.theme : darkness.matches ? "dark" : "light";
  document.title = screen.name === "home" ? screen.title() : `${screen.title()} · ${t("app")}`;
  patchChildren(byId("app"), h("div", {}, bar(screen), notices(), h(`main.${screen.name}`, {}, screen.render())));
  drawSheet();
  if (focused && !focused.isConnected && !dialog.open) {
    // The control that had the focus is gone, such as a card that was played: go on from where the next one will be.
    (document.getElementById("prompt") ?? byId("title")).focus({ preventScroll: true });
  }
  guardFreshControls(controls);
  glide(places);
  askToPersist(redraw);
}

function drawSheet() {
  if (sheet) {
    const head = h(
      "header",
      {},
      h("h2", { id: "sheet-title" }, sheet.title()),
      iconButton("close", t("close"), closeSheet),
    );
    patchChildren(
      byId("sheet-body"),
      h("div", {}, h("div.sheet", { "data-step": sheet.title() }, head, sheet.render())),
    );
    if (!dialog.open) dialog.showModal();
  } else if (dialog.open) {
    dialog.close();
    byId("sheet-body").replaceChildren();
    byId("sheet-spoken").replaceChildren();
  }
}

/** @param {Page} page */
function bar(page) {
  return h(
    "header.bar",
    {},
    page.name !== "home" && iconButton("home", t("home"), () => location.assign("#/")),
    h("h1", { id: "title", tabindex: -1 }, page.title()),
    iconButton("menu", t("menu"), () =>
      openSheet(
        () => t("menu"),
        () => [page.menu?.(), storageWarning(), preferences()],
      ),
    ),
  );
}

function notices() {
  const { render, retry } = notice ?? {};
  const tryAgain = () => {
    dismissNotice();
    retry?.();
  };
  return h(
    "div.notices",
    {},
    loading !== null &&
      h("label.loading", {}, t(loading < 1 ? "loading" : "starting"), h("progress", { value: loading < 1 && loading })),
    hasUnsaved() && h("p.notice", { role: "alert", "data-key": "unsaved" }, t("unsaved")),
    lacksWeights && h("p.notice", { role: "alert", "data-key": "weights" }, t("no_weights")),
    render &&
      h(
        "div.notice",
        { role: "alert" },
        h("div", {}, render()),
        retry && button(t("retry"), tryAgain),
        iconButton("close", t("close"), dismissNotice),
      ),
  );
}

function preferences() {
  const names = /** @type {(keyof typeof OPTIONS)[]} */ (Object.keys(OPTIONS));
  /** Each language is named in itself. @type {Record<string, string>} */
  const languages = { en: "English", "sr-Latn": "Srpski", "sr-Cyrl": "Српски" };
  return names.map((name) =>
    selectField(
      t(`setting.${name}`),
      OPTIONS[name].map((value) => [value, languages[value] ?? t(/** @type {"option.auto"} */ (`option.${value}`))]),
      settings[name],
      (value) => {
        changeSettings({ [name]: value });
        redraw();
      },
    ),
  );
}

function cardPlaces() {
  const cards = stillness.matches ? [] : [...document.querySelectorAll("[data-card]")];
  return new Map(cards.map((card) => [card.getAttribute("data-card"), { card, box: card.getBoundingClientRect() }]));
}

/** Slides each card from where it was. @param {ReturnType<typeof cardPlaces>} before */
function glide(before) {
  for (const [name, { card, box }] of cardPlaces()) {
    const from = before.get(name)?.box;
    if (from && Math.hypot(from.x - box.x, from.y - box.y) > 2) {
      const translate = [`${from.x - box.x}px ${from.y - box.y}px`, "0 0"];
      card.animate({ translate }, { duration: 260, easing: "ease-out" });
    }
  }
}
