// The replies of the engine protocol, as far as the page reads them. docs/protocol.md describes each key.

/** "10D", or a bare rank where the suit is not known. */
type Card = string;
/** "KS" or "KS:6D+8H". */
type Move = string;
type Level = "beginner" | "casual" | "club" | "expert" | "strong" | "master";
type Preset = "tablic" | "tablic-classic" | "tablanette" | "tablanette-classic";
type RuleValue = string | number | boolean;
/** A preset under "rules", and any house rules. */
type HouseRules = Record<string, RuleValue>;
type Position = { seat?: number } & Record<string, unknown>;
/** The engine's own object, of which the page only ever shortens the moves. */
type Game = { moves: Move[]; seed: string };

interface Rules {
  players: number;
  jack_value: number;
  queen_value: number;
  king_value: number;
  mixed_aces: boolean;
  jack_takes_table: boolean;
  multiple_groups: boolean;
  must_capture: boolean;
  clearing_bonus: number | "sum";
  last_card_bonus: boolean;
  card_points: boolean;
  two_of_clubs: number;
  most_cards: number;
  tied_most_cards: boolean;
  leftovers: "dealer" | "last_capture";
  bury_jacks: boolean;
  reshuffle: boolean;
  show_bottom: boolean;
  target: number;
  instant_bonus: boolean;
}

interface RulesReply {
  rules: Rules;
  overrides: Partial<Rules>;
  sides: number;
  rounds: number[];
  opening: number;
  points: Record<Card, number>;
  presets: Preset[];
  levels: Level[];
  plain: boolean;
  choices: Record<keyof Rules, RuleValue[] | { min: number; max: number }>;
}

interface Details {
  move: Move;
  groups: Card[][];
  points: number;
  bonus: number;
  clears: boolean;
}

interface Scene {
  hand: Card[];
  table: Card[];
  hand_sizes: number[];
  seats: number[];
  sides: number[];
  dealer: number;
  turn: number | null;
  round: number;
  rounds: number;
  stock: number;
  bottom: Card | null;
  points: number[] | null;
  cards: number[] | null;
  clearings: number[] | null;
  out: Record<string, number>;
  out_special: Card[];
  log: ((Details & { player: number; gap?: undefined }) | { gap: true })[];
}

type CountItem = "aces" | "tens" | "court_cards" | "two_of_clubs" | "most_cards" | "clearing";

interface DealCount {
  points: number[] | null;
  cards: number[] | null;
  totals: number[] | null;
  cut_short: boolean;
  count: Partial<Record<CountItem, number[]>> | null;
  leftovers: { cards: Card[]; side: number | null } | null;
}

interface Standing {
  deals: DealCount[];
  scores: number[];
  over: boolean;
  winner: number | null;
  winners: number[];
}

interface View extends Standing {
  position: Position;
  scene: Scene;
  deal: number;
  turn: number | null;
  undo: number | null;
}

type Refusal = "too_high" | "no_sum" | "mixed_aces" | "one_group" | "jack_alone";

interface Choice {
  may_lay: boolean;
  takeable: Card[];
  captures: Details[];
  complete: boolean;
  move: Details | null;
  value: number[];
  refusals: Record<Card, Refusal>;
}

interface Threat {
  rank: string;
  chance: number;
  points: number;
  taken: Card[];
  clears: boolean;
}

interface Facts {
  move: Move;
  value: number;
  exact: boolean;
  points: number;
  table: Card[];
  capture_chance: number;
  clear_chance: number;
  threats: Threat[];
  sets_up: { move: Move; chance: number }[];
  unlikely: { seat: number; rank: string; chance: number; passed_up: Card[] }[];
  line: Move[];
  rival: Move | null;
  rival_was_asked: boolean;
  is_best: boolean;
  margin: number;
  card_margin: number;
  chance_margin: number | null;
  reasons: Cause[];
  rival_line: Move[];
  parting: number | null;
  guessed: Card[];
  points_known: boolean;
  missing: ("unseen" | "captured" | "last_capture")[];
  unproven: boolean;
  evaluator: string;
}

interface Cause {
  name: "now" | "reply" | "own_captures" | "other_captures" | "clearings" | "leftovers" | "most_cards" | "rest";
  points: number;
  cards: Card[];
}

interface Analysis {
  best: Move;
  value: number;
  exact: boolean;
  win_chance: number | null;
  moves: { move: Move; value: number; exact: boolean; bound: boolean }[];
  explain: Facts;
}

/** Stands for moves that were missed: how things lie after them. */
interface Gap {
  table: string;
  hand: string;
  turn: number;
  round: number;
}

/** Stands for the rest of a deal, which was missed. */
type End = { end: true };

interface FollowedDeal {
  table?: string;
  bottom?: string;
  hands?: (string | null)[];
  moves?: (Move | Gap | End)[];
  totals?: number[];
}

/** One entry of a followed match. */
interface Place {
  deal: number;
  entry: "table" | "bottom" | "hand" | "move" | "totals";
  index: number;
}

type EntryValue = string | Gap | End | number[];
type Entry = Place & { value: EntryValue; ply?: number; player?: number };
/** Without a value, the entry is dropped with all that follows. */
type Change = (Place & { value?: EntryValue }) | "undo";

interface Followed extends Standing {
  next: Place | null;
  kept: FollowedDeal[];
  entries: Entry[];
  need: "table" | "bottom" | "hand" | "move" | "scores" | null;
  turn: number | null;
  position: Position | null;
  scene: Scene | null;
  round?: number;
  count?: number;
  buries?: string[];
  assumed: Card[];
  lost: ("history" | "cards" | "points" | "last_capture")[];
  record: string;
}

interface Step {
  ply: number;
  scene: Scene;
  player: number | null;
  played: Details | null;
  position: Position | null;
  gap?: boolean;
}

interface Replay extends Standing {
  names: string[];
  steps: Step[];
}

interface Mistake {
  played: Move;
  better: Move;
  cost: number;
  chance_lost: number | null;
  better_details: Details;
  gave_away: { points: number; threat: Threat | null };
  explain: Facts;
}

interface Verdict {
  value: number;
  best_value: number;
  points_known: boolean;
  mistake: Mistake | null;
}

interface OpenedGame extends Standing {
  error?: undefined;
  record: string;
  names: string[];
  notes: Record<string, string>;
  rules: HouseRules;
  play: { game: Game; level: Level | null } | null;
  advise: { dealer: number; scores: number[]; deals: FollowedDeal[] } | null;
}

interface Replies {
  rules: RulesReply;
  start: { game: Game; scores: number[] };
  view: View;
  score: Standing;
  cards: { cards: Card[] };
  play: { game: Game; played: Details; deal: number; scores: number[]; over: boolean };
  best: { best: Move };
  analyse: Analysis;
  choices: { cards: Record<Card, Choice> };
  follow: Followed;
  record: { record: string };
  replay: Replay;
  judge: Verdict;
  open: { games: (OpenedGame | Omit<Failure, "kind">)[] };
}

interface Failure {
  error: string;
  kind: string;
  where?: Place;
  ply?: number;
  detail?: string;
  fields?: string[];
  line?: number | null;
  reason?: { code: string; card?: Card; scores?: number[] } | null;
}
