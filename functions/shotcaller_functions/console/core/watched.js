/** State that views draw. */
export class Watched extends EventTarget {
  changed() {
    this.dispatchEvent(new Event("change"));
  }

  /** Calls `draw` now, and after every change. */
  watch(draw) {
    this.addEventListener("change", draw);
    draw();
  }
}
