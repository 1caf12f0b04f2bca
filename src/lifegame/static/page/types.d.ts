// The data that export/page/ puts in the page, and the types that its scripts share.

import type { LatticeGeometry, SceneColours } from "../types.js";

export interface Area {
  x: number;
  y: number;
  width: number;
  height: number;
}
export type Cell = [x: number, y: number];
export type Visit = (x: number, y: number, state: number) => void;
/** Calls `visit` for each cell that is not dead. */
export type Cells = (visit: Visit) => void;

/** A kernel's WebAssembly and its tables, both in base64. `module` is added once it is compiled. */
export interface Kernel {
  code: string;
  tables: string;
  module: WebAssembly.Module;
}

export interface PlaneLayout {
  kind: "plane";
  /** For a round that starts in each phase of the rule. */
  kernels: Kernel[];
  /** For the round from generation 0, if that one differs. */
  first_kernel: Kernel | null;
  planes: number;
  /** A tile's side, and the rows and columns round it in its block. */
  tile: number;
  rim: number;
  /** How many columns a change can cross in a round. */
  spread: number;
  word_of_row: number[];
}

export interface Stitches {
  count: number;
  bytes: string;
}

export interface SlicedLayout {
  kind: "sliced";
  /** The row kernel, and the one that stitches if any cells are frozen. */
  kernels: Kernel[];
  phases: number;
  planes: number;
  rows: number;
  spare_rows: number;
  line_bytes: number;
  vectors: number;
  odd_layers: string;
  ring_stitches: Stitches;
  frozen_stitches: Stitches;
}

export interface ByteLayout {
  kind: "bytes";
  /** One for each phase, as `taps` has. */
  kernels: Kernel[];
  taps: number[][];
  size: number;
  first: number;
  row_bytes: number;
  rim_runs: [target: number, source: number, length: number][];
  interior: Area;
}

export interface Rule {
  name: string;
  spelling: string;
  /** A few words on a famous rule. About shows them if it is not Life-like. */
  description: string;
  /** The text of its rule file, if it has one. */
  source: string;
  states: number;
  state_names: Record<number, string>;
  is_alive: boolean[];
  counts_parity_from_corner: boolean;
  lattice: Omit<LatticeGeometry, "square" | "dot" | "origin" | "is_far">;
  colours: Record<"light" | "dark", SceneColours & { states: string; densities: string }>;
  engine: PlaneLayout | SlicedLayout | ByteLayout;
  /** Whether the world is one row, which is shown under the generations before it. */
  has_diagram: boolean;
  /** Whether empty space comes alive, as it does under B0. */
  fills_space: boolean;
  /** The state of an endless line's far ends, in even and in odd generations after 0. */
  backgrounds: number[];
  /** For a rule that the reader typed: the bits of its births, and then of its survivals. */
  bits?: boolean[];
}

export interface Speed {
  step: number;
  per_second: number;
}

export interface Settings {
  name: string;
  author: string;
  about: string;
  /** The page first takes `steps`, so that a line opens with a diagram of how it got there. */
  start: { body: string; corner: Cell; generation: number; steps: number };
  rule: Rule;
  /** What every Life-like rule that the reader types starts from. */
  lifelike: Rule;
  named_rules: { name: string; spelling: string; description: string }[];
  board: { name: string; suffix: string; area: Area | null; file_origin: Cell };
  /** Null follows the reader's screen. */
  is_dark: boolean | null;
  has_grid: boolean;
  shelf: { name: string; about: string; rle: string }[];
  limits: { cells: number; tile_bytes: number; number: number };
  view: { area: Area | null; middle: Cell | null; level: number | null; follows: boolean };
  speed: Speed;
  starts_running: boolean;
}

export interface Engine {
  generation: number;
  get(x: number, y: number): number;
  set(x: number, y: number, state: number): void;
  forEach: Cells;
  advance(generations: number): void;
}

/** A world as plain data. `cells` has an x, a y and a state for each that is not dead. */
export interface Snapshot {
  rule: Rule;
  generation: number;
  cells: Float64Array;
  rows?: DiagramRow[];
}

export interface DiagramRow {
  generation: number;
  left: number;
  states: Uint8Array;
}
