// WebAssembly's memory, and the kernels that work in it. Our compiler wrote them.

import { bytesOf } from "./compression.js";

/** @import { Kernel, Settings } from "./types.js" */

const PAGE_BYTES = 65_536;
const ALIGNMENT = 64;
export const OUTGROWN = "the pattern has outgrown this page's memory";

/** Give each of the page's kernels its `module`. @param {Settings} settings */
export async function compileKernels({ rule, lifelike }) {
  const first = rule.engine.kind === "plane" && rule.engine.first_kernel;
  const kernels = [...rule.engine.kernels, ...lifelike.engine.kernels, ...(first ? [first] : [])];
  for (const kernel of kernels) kernel.module = await WebAssembly.compile(bytesOf(kernel.code));
}

/** One engine's memory. It only grows, and its first page is the kernels' stack. */
export class Memory {
  #memory = new WebAssembly.Memory({ initial: 1 });
  #end = PAGE_BYTES;
  /** These views are replaced whenever it grows. */
  bytes = new Uint8Array(this.#memory.buffer);
  words = new Int32Array(this.#memory.buffer);

  /** The address of so many new bytes, all 0. They come straight after those allocated before. @param {number} size */
  allocate(size) {
    const address = this.#end;
    const end = address + Math.ceil(size / ALIGNMENT) * ALIGNMENT;
    if (end > this.bytes.length) {
      try {
        this.#memory.grow(Math.ceil((1.25 * end - this.bytes.length) / PAGE_BYTES));
      } catch {
        throw new Error(OUTGROWN);
      }
      this.bytes = new Uint8Array(this.#memory.buffer);
      this.words = new Int32Array(this.#memory.buffer);
    }
    this.#end = end;
    return address;
  }

  /** The address of a copy of an array. @param {ArrayBufferView} array */
  store(array) {
    const address = this.allocate(array.byteLength);
    this.bytes.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), address);
    return address;
  }

  /**
   * A kernel, ready to run here. `run` takes an address as a number and any other number as a
   * BigInt. Its last argument is `tables`.
   * @param {Kernel} kernel
   */
  load({ module, tables }) {
    const env = {
      __linear_memory: this.#memory,
      __stack_pointer: new WebAssembly.Global({ value: "i32", mutable: true }, PAGE_BYTES),
      __indirect_function_table: new WebAssembly.Table({ initial: 0, element: "anyfunc" }),
    };
    const { kernel } = new WebAssembly.Instance(module, { env }).exports;
    const run = /** @type {(...values: (number | bigint)[]) => bigint} */ (kernel);
    return { run, tables: this.store(bytesOf(tables)) };
  }
}
