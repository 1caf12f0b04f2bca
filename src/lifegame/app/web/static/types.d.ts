// What passes between the page and app/conversation.py.

export type Pixel = [number, number];

export interface Command {
  do: string;
  [argument: string]: unknown;
}

export interface Screen {
  width: number;
  height: number;
  density: number;
  is_dark: boolean;
  margins: Pixel;
}

export interface EncodedLayer {
  rows: number;
  columns: number;
  corner: Pixel;
  palette: string;
  block: number;
}

export interface Lattice {
  square: number;
  dot: number;
  lean: number;
  row_height: number;
  origin: Pixel;
  is_far: boolean;
}

export interface Status {
  generation: string;
  exact: string;
  rule: string;
  board: string;
  order: string;
  name: string;
  is_running: boolean;
  is_slow: boolean;
  target: string | null;
  speed: number;
  speed_label: string;
  tool: string;
  state: number;
  states: string;
  selection: string | null;
  has_stamp: boolean;
  is_far: boolean;
  is_welcome: boolean;
  is_empty: boolean;
  theme: string;
  has_grid: boolean;
  notice: string;
  identity: {
    title: string;
    scope: string;
    headline: string;
    apgcode: string | null;
    settles_at: string | null;
    objects: [string, string][];
  } | null;
  legend: [string, string][];
  timeline: { points: number[]; now: number; first: string; last: string; peak: string };
  toast: { number: number; text: string; is_error: boolean } | null;
  /** A text, and then the label of each option. */
  choice: string[] | null;
  task: number | null;
  why: { verdict: string; count: string; clause: string } | null;
  [name: string]: unknown;
}

export interface Reply {
  refused?: string;
  results: { value?: any; error?: string }[];
  next_in: number | null;
  size: Pixel;
  lattice: Lattice;
  colours: { ground: string; ink: string; lines: string };
  board: Pixel[];
  /** Null while they are the same as before. */
  cells: EncodedLayer | null;
  stamp: EncodedLayer | null;
  marks: { kind: string; corners: Pixel[] }[];
  labels: [string, Pixel][];
  status: Status;
  download?: { name: string; note: string; block: number };
}

export interface Listener {
  onOpen(): void;
  onClose(): void;
  onNudge(): void;
  onReply(reply: Reply, blocks: Uint8Array<ArrayBuffer>[]): void;
}

/** What carries requests and replies. */
export interface Transport {
  /** It is a widget, in a page that is not ours, and a nudge may never arrive. */
  isEmbedded: boolean;
  maxBytes: number;
  prefersDark(): boolean;
  connect(listener: Listener): void;
  send(request: Screen & { commands: Command[] }, data: Uint8Array<ArrayBuffer> | null): void;
}

/** What the parts of the page share. */
export interface App {
  root: HTMLElement;
  isEmbedded: boolean;
  /** The last one that came. */
  status: Status | null;
  /** The pixels across a cell, or across the smallest square when that is larger. */
  square: number;
  find<T extends Element = HTMLElement>(selector: string): T;
  /** It rejects with the host's message. */
  ask(command: Command, data?: Blob): Promise<any>;
  /** The same, but an error is shown to the user, and gives undefined. */
  send(command: Command, data?: Blob): Promise<any>;
  say(text: string, isError?: boolean): void;
  onStatus(listener: (status: Status, reply: Reply) => void): void;
}
