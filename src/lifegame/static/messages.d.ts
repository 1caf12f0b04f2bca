// Generated from the Python models. Do not edit: run python tests/app/web/message_types.py

/** The page's canvas, in device pixels. */
export interface Screen {
  width: number;
  height: number;
  /** Device pixels for each CSS pixel. */
  density: number;
  is_dark: boolean;
  /** How much controls may cover at each side, and at the top and bottom. */
  margins?: [number, number];
}

/** The shape and size of cells on the canvas. */
export interface LatticeGeometry {
  /** The width in pixels of a column, or from far out of a square of cells. */
  square: number;
  /** The width in pixels of the smallest thing worth drawing. */
  dot: number;
  /** How far each row lies to the left of the row above it, in cell widths. */
  lean: number;
  /** In cell widths. */
  row_height: number;
  /** A cell's outline round its centre, in cell widths across and in rows down. */
  corners: [number, number][];
  /** Whether every other cell is upside down. */
  has_triangles: boolean;
  /** Whether the cells are grouped in blocks of 2x2. */
  has_blocks: boolean;
  /** The corner of a cell that is the right way up and starts a block, to align the grid by. */
  origin: [number, number];
  /** Whether a square stands for several cells. */
  is_far: boolean;
}

/** The theme's colours, each as six hexadecimal digits. */
export interface SceneColours {
  ground: string;
  ink: string;
  lines: string;
}

/** A rectangle of squares, each of which is one byte: an index into the palette. */
export interface EncodedLayer {
  rows: number;
  columns: number;
  corner: [number, number];
  /** Whether its first cell is upside down, if the cells are triangles. */
  starts_odd: boolean;
  /** Six hexadecimal digits for each colour. */
  palette: string;
  /** Which of the reply's blocks of bytes holds the squares, row by row. */
  block: number;
}

/** An outline over the cells. */
export interface Mark {
  kind: "row" | "selection" | "stamp" | "pointer" | "cursor" | "subject" | "neighbour" | "counted" | "copy";
  corners: [number, number][];
}

/** A small square picture of all the cells. */
export interface EncodedOverview {
  side: number;
  /** Which of the reply's blocks of bytes holds its densities, row by row. */
  block: number;
  /** The x, y, width and height of the part in view, as shares of the side. */
  view: [number, number, number, number];
}

/** What Identify found. */
export interface IdentityText {
  title: string;
  scope: string;
  headline: string;
  apgcode: string | null;
  /** The generation, in digits, since it can be too large for a JavaScript number. */
  settles_at: string | null;
  /** The count and the name of each kind. */
  objects: [string, string][];
  figures: [string, string][];
  period_map: string;
}

/** The population along the timeline. Each x is a generation and each y a count, from 0 to 1. */
export interface Chart {
  /** x and y by turns. A line ends at a jump, since nothing is known of what it passed. */
  lines: number[][];
  edits: number[];
  /** The x of the generation on the screen. */
  now: number;
  first: string;
  last: string;
  peak: string;
}

/** A message that a screen shows once, for a few seconds. An empty one hides the last. */
export interface Toast {
  /** It differs for each toast, so that a screen can tell a new one. */
  number: number;
  text: string;
  is_error: boolean;
}

/** Long work that is under way, or waits for its turn. */
export interface TaskText {
  number: number;
  label: string;
  /** From 0 to 1, or None while it waits. */
  progress: number | null;
}

/** What the Why? tool says about the cell under the pointer. */
export interface WhyText {
  verdict: string;
  count: string;
  clause: string;
  /** The corners of its neighbourhood, which the card must not cover. */
  around: [number, number][];
}

/** Everything about a session that a screen shows outside the picture. */
export interface Status {
  generation: string;
  /** Large numbers are shortened, as in 1.234e12. */
  population: string;
  /** It says so if trails and marks are counted too. */
  population_label: string;
  exact_generation: string;
  exact_population: string;
  rule: string;
  rule_name: string;
  rule_title: string;
  /** The rule in a few sentences. */
  rule_help: string;
  board: string;
  is_line: boolean;
  order: string;
  alpha: number;
  noise: number;
  name: string;
  /** The pattern's author and comments. */
  about: string;
  /** Also true on the way to a target. */
  is_running: boolean;
  /** Whether the next frame is taking long enough to say so. */
  is_slow: boolean;
  /** The generation that a long jump is heading for. */
  target: string | null;
  /** The position of the speed slider. */
  speed: number;
  speed_label: string;
  can_back: boolean;
  is_reversible: boolean;
  /** Whether it is running backwards. */
  is_backwards: boolean;
  can_reset: boolean;
  /** Whether generations have passed since the latest edit. */
  has_run: boolean;
  can_undo: boolean;
  can_redo: boolean;
  tool: "draw" | "erase" | "pan" | "select" | "why";
  /** The state that Draw paints. */
  state: number;
  /** The colour of each state, as six hexadecimal digits. */
  states: string;
  /** What each state stands for, or "". */
  state_names: string[];
  /** There is room for only one above the world. */
  toolbar: "stamp" | "selection" | "states" | "";
  /** Its width and height. */
  selection: string | null;
  has_stamp: boolean;
  /** The position of the cell under the pointer. */
  pointer: string | null;
  scale: string;
  /** Whether the picture is zoomed out too far to show single cells. */
  is_far: boolean;
  is_following: boolean;
  is_welcome: boolean;
  has_work: boolean;
  save_problem: string;
  has_clipboard: boolean;
  is_empty: boolean;
  theme: string;
  mode: "state" | "age" | "fate";
  has_grid: boolean;
  has_names: boolean;
  /** Such as that the world has died or repeats. */
  notice: string;
  identity: IdentityText | null;
  /** Why there is none. */
  no_identity: string;
  /** The colour and the name of some fates or ages, while those are shown. */
  legend: [string, string][];
  timeline: Chart;
  toast: Toast | null;
  /** A text about the file just read, and then the label of each other way to read it. */
  choice: string[] | null;
  tasks: TaskText[];
  why: WhyText | null;
}

/** Everything that the page draws, in the canvas's pixels. */
export interface EncodedScene {
  size: [number, number];
  lattice: LatticeGeometry;
  colours: SceneColours;
  /** The corners of the part of the board that is in view. */
  board: [number, number][];
  /** They are not sent while they are the same as in the reply before. */
  cells: EncodedLayer | null;
  stamp: EncodedLayer | null;
  marks: Mark[];
  /** The names of objects, each with the point that it stands above. */
  labels: [string, [number, number]][];
  /** None while all the cells are in view. */
  overview: EncodedOverview | null;
  status: Status;
}

/** What one command returned, or else why it failed. */
export interface Result {
  value?: unknown;
  error?: string;
}

/** A file for the browser to save. */
export interface EncodedDownload {
  name: string;
  note: string;
  /** Which of the reply's blocks of bytes is the file. */
  block: number;
}

/** The answer to a request: a result for each command, and the scene after them all. */
export interface Reply {
  size: [number, number];
  lattice: LatticeGeometry;
  colours: SceneColours;
  /** The corners of the part of the board that is in view. */
  board: [number, number][];
  /** They are not sent while they are the same as in the reply before. */
  cells: EncodedLayer | null;
  stamp: EncodedLayer | null;
  marks: Mark[];
  /** The names of objects, each with the point that it stands above. */
  labels: [string, [number, number]][];
  /** None while all the cells are in view. */
  overview: EncodedOverview | null;
  status: Status;
  results: Result[];
  /** The seconds after which to ask again even if no nudge comes. */
  next_in: number | null;
  download: EncodedDownload | null;
}

/** The answer to a request that is not valid. None of its commands was carried out. */
export interface Refusal {
  refused: string;
}

/** A rule in the Rule panel. */
export interface RuleChoice {
  name: string;
  spelling: string;
  description: string;
}

/** A shape in the Board panel. */
export interface BoardChoice {
  kind: string;
  label: string;
  /** Whether it is endless across, and so has no width to give. */
  is_endless: boolean;
  /** False if it is endless downwards too, or always as high as it is wide. */
  has_height: boolean;
}

/** What the page's menus offer. */
export interface Choices {
  rules: RuleChoice[];
  boards: BoardChoice[];
  orders: string[];
  themes: string[];
  /** How many positions the speed slider has. */
  speeds: number;
  has_video: boolean;
}

/** An autosave in the list of earlier work. */
export interface SaveEntry {
  name: string;
  /** What to call it if it has no name, such as "36 cells". */
  size: string;
  details: string;
  /** What the `restore` command takes. */
  key: string;
  is_drawn: boolean;
  /** In seconds. */
  age: number;
  /** A data URL. That of a large file must be asked for, and a damaged one has none. */
  thumbnail: string | null;
}

/** Part of the list of earlier work. */
export interface SaveListing {
  saves: SaveEntry[];
  has_more: boolean;
}

/** A built-in pattern in the Patterns panel. */
export interface LibraryEntry {
  name: string;
  /** Its kind, and what that means. */
  heading: string;
  /** The name of its rule, or "" for Life. */
  rule: string;
  facts: string;
  period: number | null;
  description: string;
  aliases: string;
  /** A data URL. */
  thumbnail: string;
}

/** Each command, with its arguments. */
export interface Commands {
  /** Change the parts of the appearance that are given. */
  appearance: { do: "appearance"; theme?: string | null; mode?: "state" | "age" | "fate" | null; has_grid?: boolean | null; has_names?: boolean | null };
  /** Go back one generation. */
  back: { do: "back" };
  /** Change the board, and how cells are updated. A line keeps to one row, and to its diagram. */
  board: { do: "board"; text: string; order?: string; alpha?: number; noise?: number };
  /** Drop the stamp, or the selection, whose cells go back; or else cancel the task under way. */
  cancel: { do: "cancel" };
  /** Cancel the task that has this number, unless it is over. */
  cancel_task: { do: "cancel_task"; number: number };
  /** What the page's menus offer. */
  choices: { do: "choices" };
  /** Make a built-in pattern the stamp, or with `alone` open it in place of the world. */
  choose: { do: "choose"; name: string; alone?: boolean };
  /** Read the last file in the way that has this label. With no label, dismiss the choice. */
  choose_reading: { do: "choose_reading"; label?: string | null };
  /** Start an empty world with the same rule and board, ready to be drawn on. */
  clear: { do: "clear" };
  /** Click at the keyboard's cursor. If the tool would pan, zoom in on the nearest cells. */
  click_cursor: { do: "click_cursor"; keeps_stamp?: boolean };
  /** Copy the selection, or else everything, and return it as text for the system's clipboard. */
  copy: { do: "copy" };
  /** Copy the selection, or else everything, and delete it. */
  cut: { do: "cut" };
  /** Delete the selection's cells, if there is a selection. */
  delete: { do: "delete" };
  /** Move the pointer along a path, whether or not it is pressed. */
  drag: { do: "drag"; path: [number, number][] };
  /** Part of the list of autosaves, which has the newest first. */
  earlier_work: { do: "earlier_work"; first?: number; count?: number; only_drawings?: boolean };
  /** End a stroke or a drag, and leave the stamp as it is. */
  end_drag: { do: "end_drag" };
  /** Outline the isolated copies of the selected cells, in any orientation and phase. */
  find_alike: { do: "find_alike" };
  /** Replace the selection, or else the world, by cells that become it in so many generations. */
  find_past: { do: "find_past"; generations?: number };
  /** Show the whole selection if it holds cells, or else everything. */
  fit: { do: "fit" };
  /** Start or stop keeping the cells in view as they move. */
  follow: { do: "follow" };
  /** Go to a generation. A number with + or - before it counts from the current one. */
  go_to: { do: "go_to"; generation: string };
  /** Start dragging the picture, whichever tool is chosen. */
  grab: { do: "grab"; at: [number, number] };
  /** Identify the selection, alone on the plane, or else the world. */
  identify: { do: "identify" };
  /** Note that the pointer has left the screen, and end its stroke or drag. */
  leave: { do: "leave" };
  /** Pan to the cells that are nearest to a point of the overview. */
  look_at: { do: "look_at"; across: number; down: number };
  /** Add cells to the selection, or else to the world, until it is a still life. */
  make_stable: { do: "make_stable" };
  /** Move the keyboard's cursor, or pan if the tool would. `is_pressed` makes it a drag. */
  move_cursor: { do: "move_cursor"; dx: number; dy: number; is_pressed?: boolean };
  /** Open a file's bytes. The name is never used as a path. */
  open_file: { do: "open_file"; name: string; is_alone?: boolean };
  /** Open the stamp in place of the world. */
  open_stamp: { do: "open_stamp" };
  /** Move the picture by this many pixels. */
  pan: { do: "pan"; dx: number; dy: number };
  /** Stop, and make a pattern's text, or else the last copy, the stamp. */
  paste: { do: "paste" };
  /** The built-in patterns. */
  patterns: { do: "patterns" };
  /** Press the pointer. When zoomed out too far to see cells, Draw and Erase pan instead. */
  press: { do: "press"; at: [number, number] };
  /** End the app. */
  quit: { do: "quit" };
  /** Fill at random a selection that is in view, or else a finite board, or else the view. */
  random: { do: "random"; density?: number; seed?: number | null };
  /** Apply the last undone change again. */
  redo: { do: "redo" };
  /** Release the pointer, and place the stamp if there is one. */
  release: { do: "release"; keeps_stamp?: boolean };
  /** Go back to the latest edit, and from there to where this rule and board began. */
  reset: { do: "reset" };
  /** Open the autosave that has this key in the list. A page can never give a path. */
  restore: { do: "restore"; key: string };
  /** Change the rule, and the board too if the text has a suffix such as :T50,40. */
  rule: { do: "rule"; text: string };
  /** Start running, unless nothing could happen. */
  run: { do: "run" };
  /** Start running backwards under a reversible rule, or stop if it is doing so. */
  run_backwards: { do: "run_backwards" };
  /** Stop if the world is moving, and otherwise run. */
  run_or_stop: { do: "run_or_stop" };
  /** Start making a file with this ending. With `view`, a picture shows only what is in view. */
  save: { do: "save"; ending: string; frames?: number | null; view?: boolean };
  /** Go to a point on the timeline, from 0 at its first generation to 1 at its last. */
  scrub: { do: "scrub"; share: number };
  /** Go along the timeline by some hundredths of it, each of which is at least a generation. */
  scrub_by: { do: "scrub_by"; hundredths: number };
  /** Select a finite board, or else all the cells. */
  select_all: { do: "select_all" };
  /** Set the speed slider to a position, or move it `by` some positions. */
  speed: { do: "speed"; notch?: number | null; by?: number };
  /** Go forward one generation. */
  step: { do: "step" };
  /** Stop at the generation on the screen. */
  stop: { do: "stop" };
  /** Undo the stroke or drag that is under way, since it was only the start of a pinch. */
  take_back: { do: "take_back" };
  /** The picture of an autosave that the list gave without one. */
  thumbnail: { do: "thumbnail"; key: string };
  /** Choose a tool, and optionally the state that Draw paints. The stamp is dropped. */
  tool: { do: "tool"; name: "draw" | "erase" | "pan" | "select" | "why"; state?: number | null };
  /** Rotate or flip the stamp, or else the selection, or else everything. */
  turn: { do: "turn"; way: "right" | "left" | "horizontal" | "vertical" };
  /** Undo the last change. */
  undo: { do: "undo" };
  /** Magnify by 2^levels about a pixel, or else about the middle. */
  zoom: { do: "zoom"; levels: number; at?: [number, number] | null };
  /** Zoom in on the cells that are nearest to a pixel, until single ones can be seen. */
  zoom_to_cells: { do: "zoom_to_cells"; at: [number, number] };
}

/** What each command returns. */
export interface Results {
  appearance: null;
  back: null;
  board: null;
  cancel: null;
  cancel_task: null;
  choices: Choices;
  choose: null;
  choose_reading: null;
  clear: null;
  click_cursor: null;
  copy: string;
  cut: string;
  delete: null;
  drag: null;
  earlier_work: SaveListing;
  end_drag: null;
  find_alike: null;
  find_past: null;
  fit: null;
  follow: null;
  go_to: null;
  grab: null;
  identify: null;
  leave: null;
  look_at: null;
  make_stable: null;
  move_cursor: null;
  open_file: null;
  open_stamp: null;
  pan: null;
  paste: null;
  patterns: LibraryEntry[];
  press: null;
  quit: null;
  random: null | null;
  redo: null;
  release: null;
  reset: null;
  restore: null;
  rule: null;
  run: null;
  run_backwards: null;
  run_or_stop: null;
  save: null;
  scrub: null;
  scrub_by: null;
  select_all: null;
  speed: null;
  step: null;
  stop: null;
  take_back: null;
  thumbnail: string | null;
  tool: null;
  turn: null;
  undo: null;
  zoom: null;
  zoom_to_cells: null;
}
