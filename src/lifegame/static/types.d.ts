// The types that the page's scripts share. Those of the server's messages are generated.

import type {
  Choices,
  Commands,
  EncodedScene,
  Refusal,
  Reply,
  Results,
  Screen,
  Status,
} from "./messages.js";

export type * from "./messages.js";

export type Pixel = [number, number];
export type Command = Commands[keyof Commands];
/** One kind of command, written so that TypeScript can infer its name from `do`. */
export type Named<Name extends keyof Commands> = { do: Name } & Commands[Name];

/** What a transport tells the page. */
export interface Listener {
  onOpen(): void;
  /** `hasEnded` is true if the app is known to have ended. */
  onClose(hasEnded?: boolean): void;
  onNudge(): void;
  /** A scene that was not asked for, and so may have been made for a screen of another size. */
  onScene(scene: EncodedScene, blocks: Uint8Array<ArrayBuffer>[]): void;
  onReply(reply: Reply | Refusal, blocks: Uint8Array<ArrayBuffer>[]): void;
}

/** What carries requests and replies. */
export interface Transport {
  /** Whether the app is a widget inside a notebook's page, where a nudge may never arrive. */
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
  /** The latest status from the server. */
  status: Status | null;
  find<T extends Element = HTMLElement>(selector: string): T;
  /** Send a command, and get its result. If it fails, the promise rejects with the message. */
  ask<Name extends keyof Commands>(command: Named<Name>, data?: Blob): Promise<Results[Name]>;
  /** The same, but an error is shown to the user, and the result is then undefined. */
  send<Name extends keyof Commands>(
    command: Named<Name>,
    data?: Blob,
  ): Promise<Results[Name] | undefined>;
  /** Show a toast. */
  say(text: string, isError?: boolean): void;
  /** The listener is called once, when the server has said what the menus offer. */
  onChoices(listener: (choices: Choices) => void): void;
  onStatus(listener: (status: Status, scene: EncodedScene, blocks: Uint8Array[]) => void): void;
}
