// The entries of a match that is followed at a real table. Each change makes a copy, so that a refusal loses nothing.

/** @typedef {string | Gap | number[]} Value */

/** @param {FollowedDeal[]} deals @param {Place} place @returns {Value | null | undefined} */
export function entryAt(deals, { deal, entry, index }) {
  const entries = deals[deal] ?? {};
  return entry === "hand" ? entries.hands?.[index] : entry === "move" ? entries.moves?.[index] : entries[entry];
}

/** @param {FollowedDeal[]} deals @param {Place} place @param {Value} value */
export function withEntry(deals, { deal, entry, index }, value) {
  const changed = { ...deals[deal] };
  const key = entry === "hand" ? "hands" : entry === "move" ? "moves" : null;
  const list = key && Object.assign([...(changed[key] ?? [])], { [index]: value });
  return Object.assign([...deals], {
    [deal]: { ...changed, [key ?? entry]: list ? Array.from(list, (item) => item ?? null) : value },
  });
}

/** All that was entered before a move. Later hands stay, since they tell what the others cannot have played. @param {FollowedDeal[]} deals @param {Place} place */
export function beforeMove(deals, { deal, index }) {
  const { totals, moves = [], ...start } = deals[deal] ?? {};
  return [...deals.slice(0, deal), { ...start, moves: moves.slice(0, index) }];
}

/** Where the next entry goes. @param {FollowedDeal[]} deals @param {Followed} followed @returns {Place | null} */
export function nextPlace(deals, { need, round }) {
  const deal = deals.length - 1;
  if (need === "table") return { deal: deal + 1, entry: need, index: 0 };
  if (need === "move") return { deal, entry: need, index: deals[deal].moves?.length ?? 0 };
  return need && { deal, entry: need === "scores" ? "totals" : need, index: round ?? 0 };
}

/** @param {FollowedDeal[]} deals @param {Followed} followed */
export function withoutLastEntry(deals, { need, scene }) {
  const earlier = deals.slice(0, -1);
  const { totals, ...deal } = deals[earlier.length];
  const { hands = [], moves = [], bottom, ...opening } = deal;
  const hand = scene && hands[scene.round];
  const isJustDealt =
    need === "move" &&
    hand &&
    typeof moves.at(-1) !== "object" &&
    scene.hand_sizes.every((size) => size === hand.split(" ").length);
  if (totals) return [...earlier, deal];
  if (isJustDealt) return [...earlier, { ...deal, hands: hands.slice(0, scene.round) }];
  if (moves.length > (deal.table ? 0 : 1)) return [...earlier, { ...deal, moves: moves.slice(0, -1) }];
  return bottom && deal.table ? [...earlier, opening] : earlier;
}
