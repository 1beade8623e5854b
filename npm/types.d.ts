/** A rank (A 2 … 10 J Q K) and a suit (C D H S), as in `10D`. */
export type Card = string;
/** A list of cards, or one text with spaces between them. */
export type Cards = string | Iterable<Card>;
/** `KS` for a card that is laid, and `KS:6D+8H` for a capture. */
export type Move = string;
/** A whole number from 0 to 2^64 - 1. It means the same as in Python and C. Left out, it is drawn afresh. */
export type Seed = number | bigint;

export interface RuleOptions {
  /** The preset, by default `tablic`. The other fields are house rules laid over it. */
  rules?: "tablic" | "tablic-classic" | "tablanette" | "tablanette-classic" | (string & {});
  players?: number;
  jackValue?: number;
  queenValue?: number;
  kingValue?: number;
  mixedAces?: boolean;
  jackTakesTable?: boolean;
  clearingBonus?: number | "sum";
  lastCardBonus?: boolean;
  leftovers?: "dealer" | "last_capture";
  buryJacks?: boolean;
  reshuffle?: boolean;
  target?: number;
  instantBonus?: boolean;
  cardPoints?: boolean;
  twoOfClubs?: number;
  mostCards?: number;
  tiedMostCards?: boolean;
  multipleGroups?: boolean;
  mustCapture?: boolean;
  showBottom?: boolean;
}

export interface GameOptions extends RuleOptions {
  /** Each side's total before this deal. The engine then plays to win the match. */
  matchScores?: readonly number[] | null;
}

export interface DealOptions extends GameOptions {
  seed?: Seed;
  /** In place of a shuffle: all 52 cards as they appear, four to the table and then each seat's hand in turn. */
  deck?: Cards;
  /** The jacks of `deck` that were put under the stock. */
  buried?: Cards;
}

export interface FollowOptions extends GameOptions {
  seat: number;
  /** The opening table. */
  table: Cards;
  /** The first hand, if it is not given to `receive`. */
  hand?: Cards;
  buried?: Cards;
  /** The stock's bottom card, where it is shown. */
  bottom?: Card;
}

/** What the seat to move knows. What is left out is unknown, and the engine averages over it. */
export interface PositionOptions extends GameOptions {
  hand: Cards;
  table: Cards;
  /** All the cards that have been captured. */
  played?: Cards;
  /** Some cards of other seats' hands, and of the stock. */
  known?: { [seat: number]: Cards; stock?: Cards };
  seat?: number;
  /** A side. */
  lastCapture?: number;
  /** Each side's number of cards. */
  captured?: readonly number[];
  /** Each side's points in this deal, bonuses included. */
  points?: readonly number[];
}

/** The first limit that is reached ends a search. With none it takes 0.1 s at most. */
export interface SearchOptions {
  /** In seconds. */
  time?: number;
  nodes?: number;
  /** The nodes that a move may cost on average: the most strength for the time. */
  effort?: number;
  /** Cards to look ahead; 1 is the evaluator alone. */
  depth?: number;
  seed?: Seed;
  /** In place of `nodes`, `effort` and `depth`; for `bestMove` only. */
  level?: "beginner" | "casual" | "club" | "expert" | "strong" | "master";
  search?: "auto" | "rollouts" | "minimax" | "expectimax";
  objective?: "auto" | "points" | "match";
  opponent?: "auto" | "engine" | "greedy";
}

/** A solve has no limit by default, and one that runs out is an error. */
export interface SolveOptions extends Pick<SearchOptions, "time" | "nodes"> {
  /** Also list every legal move with its exact value. */
  everyMove?: boolean;
}

export interface ScoredMove {
  move: Move;
  /** The final lead of the mover's side in this deal, in points. */
  value: number;
  /** The standard error of `value`. */
  error: number;
  /** Of the match; null without its score. */
  winChance: number | null;
  /** No sampling, estimate or bound went into `value`. */
  exact: boolean;
}

export interface Result extends ScoredMove {
  nodes: number;
  depth: number;
  /** No network suits these rules or this table, so only points and cards were counted. */
  plain: boolean;
  /** Best first; empty unless all were asked for. With `bound`, a move is only known to be worth no more. */
  moves: (ScoredMove & { bound: boolean })[];
}

/** One deal. Seat 0 leads, and seat `s` scores for side `s % sides`. It is plain memory, and needs no closing. */
export interface Game {
  readonly players: number;
  readonly sides: number;
  /** The last card has been played, or a bonus has won the match. */
  readonly isOver: boolean;
  /** The seat to move; null once it is over, or if a position does not say. */
  readonly turn: number | null;
  readonly table: Card[];
  /** Each side's points so far; null if a position does not say. Leftovers and most cards are added at the end. */
  readonly scores: number[] | null;
  /** Each side's total in the match: with this deal once it is finished, and with bonuses that count at once. */
  readonly matchScores: number[] | null;
  /** The side that has won the match. */
  readonly winner: number | null;
  /** A followed game waits for `receive`. */
  readonly needsHand: boolean;
  /** What is known of a seat's hand. */
  hand(seat: number): Card[];
  /** `distinct` folds moves that differ only in suits that do not score. */
  legalMoves(options?: { distinct?: boolean }): Move[];
  check(move: Move): { legal: true } | { legal: false; reason: string };
  play(move: Move): void;
  undo(): void;
  /** Gives a followed game its seat's cards for this round. */
  receive(hand: Cards): void;
  copy(): Game;
}

/** The three calls that make a game fetch its rules' weights, once. If that fails they reject, and can be retried. */
export interface Tablic {
  readonly version: string;
  deal(options?: DealOptions): Promise<Game>;
  /** A deal on someone else's server, from one seat. Give every seat's moves to `play`. */
  follow(options: FollowOptions): Promise<Game>;
  /** A game that stays at one position: its moves can be listed, checked and searched, but not played. */
  position(options: PositionOptions): Promise<Game>;
  /** Sees only what the seat to move has seen. It blocks, so a page should run long searches in a Worker. */
  bestMove(game: Game, options?: SearchOptions): Result;
  /** The same, with a value for each distinct move. */
  analyse(game: Game, options?: SearchOptions): Result;
  /** The exact result for two sides, of a dealt game or of a last round of which all is known. */
  solve(game: Game, options?: SolveOptions): Result;
}

export interface LoadOptions {
  /** Gives a file of this package, such as `tablic.wasm` or `tablic-2.weights`, where they do not lie beside it. */
  read?: (name: string, url: URL) => Promise<ArrayBuffer | ArrayBufferView>;
}

export function load(options?: LoadOptions): Promise<Tablic>;

/** Bad input, or a file that could not be loaded. Nothing was changed. */
export class TablicError extends Error {}
