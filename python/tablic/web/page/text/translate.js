// Looks up a text in the reader's language. In a text, {name} is a value, and {name|one|few|other} is the word that
// goes with that number (English has no "few"). Serbian is written once, in Latin letters, and Cyrillic follows from it.

import { settings } from "../app/settings.js";
import { english } from "./english.js";
import { serbian } from "./serbian.js";

/** @typedef {keyof typeof english} Key */

const LATIN = "lj nj dž a b c č ć d đ e f g h i j k l m n o p r s š t u v z ž".split(" ");
const CYRILLIC = "љњџабцчћдђефгхијклмнопрсштувзж";
const LETTER = new RegExp(LATIN.join("|"), "gi");

/** Serbian's neighbours read it in Latin letters sooner than they read English. */
const NEIGHBOURS = ["bs", "cnr", "hr", "sh"];

export function language() {
  if (settings.language !== "auto") return settings.language;
  for (const tag of navigator.languages) {
    const [base] = tag.split("-");
    if (base === "sr") return /-(Latn|ME)/i.test(tag) && !/-Cyrl/i.test(tag) ? "sr-Latn" : "sr-Cyrl";
    if (NEIGHBOURS.includes(base)) return "sr-Latn";
    if (base === "en") break;
  }
  return "en";
}

/** @param {Key} key @param {Record<string, string | number>} values They stay in their own alphabet. */
export function t(key, values = {}) {
  const tag = language();
  const written = tag === "sr-Cyrl" ? inCyrillic : String;
  return (tag === "en" ? english : serbian)[key].replace(/\{(.*?)\}|[^{]+/g, (text, slot) => {
    if (slot === undefined) return written(text);
    const [name, ...forms] = slot.split("|");
    if (!forms.length) return String(values[name]);
    const form = new Intl.PluralRules(tag).select(Number(values[name]));
    return written(forms.at(form === "one" ? 0 : form === "few" ? 1 : -1));
  });
}

/** @param {string} text */
function inCyrillic(text) {
  return text.replace(LETTER, (letter) => {
    const small = CYRILLIC[LATIN.indexOf(letter.toLowerCase())];
    return letter === letter.toLowerCase() ? small : small.toUpperCase();
  });
}

/** @param {number} value */
export function decimal(value) {
  return value.toLocaleString(language(), { maximumFractionDigits: 1 });
}

/** A lead, with its sign. @param {number} value */
export function signed(value) {
  const size = decimal(Math.abs(value));
  return size === "0" ? size : (value < 0 ? "−" : "+") + size;
}

/** Only what is certain reads as 0% or 100%. @param {number} chance */
export function percent(chance) {
  return `${chance > 0 && chance < 1 ? Math.min(99, Math.max(1, Math.round(100 * chance))) : 100 * chance}%`;
}

/** @param {string[]} items */
export function listed(items) {
  return new Intl.ListFormat(language()).format(items);
}
