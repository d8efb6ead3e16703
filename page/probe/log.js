import { SIGNALS } from "../core.js";

const BLOCK_FRAMES = 32768;

/** Every frame's signals. It grows by large blocks, so that logging a frame allocates nothing. */
export class FrameLog {
  blocks = [new Float64Array(BLOCK_FRAMES * SIGNALS)];
  length = 0;

  /** @param {Float64Array} frame */
  add(frame) {
    const row = this.length % BLOCK_FRAMES;
    if (row === 0 && this.length > 0) this.blocks.push(new Float64Array(BLOCK_FRAMES * SIGNALS));
    this.blocks[this.blocks.length - 1].set(frame, row * SIGNALS);
    this.length++;
  }

  /**
   * @param {number} index
   * @param {number} signal
   */
  get(index, signal) {
    return this.blocks[Math.floor(index / BLOCK_FRAMES)][(index % BLOCK_FRAMES) * SIGNALS + signal];
  }

  /** The rows, one after another, as float64. */
  toBlob() {
    const filled = (/** @type {number} */ i) => (this.length - i * BLOCK_FRAMES) * SIGNALS;
    return new Blob(this.blocks.map((block, i) => block.subarray(0, filled(i))));
  }
}
