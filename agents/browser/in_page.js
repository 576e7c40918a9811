// These functions run inside the page, with an element as `this`. Each returns what to do next,
// or a sentence that says what is in the way.

/** Whether the element is still part of its document. */
export function isConnected() {
  return this.isConnected;
}

/** Chooses an option of a list that the browser draws, or else checks that a click would land. */
export function beforeClick() {
  if (this.matches(":disabled, [aria-disabled=true]")) return "is disabled.";
  if (this.type === "file") return "asks for a file, and files cannot be sent.";
  const list = this.localName === "option" && this.closest("select");
  if (list) {
    this.selected = !(list.multiple && this.selected);
    for (const type of ["input", "change"]) list.dispatchEvent(new Event(type, { bubbles: true }));
    return "done";
  }
  this.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  const labels = [...this.labels ?? []];
  const box = [...this.getClientRects()].find(({ width, height }) => width > 1 && height > 1);
  const hit = box &&
    this.getRootNode().elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
  if (hit && [this, ...labels].some((each) => each.contains(hit))) return "mouse";
  // A styled checkbox hides behind its label, and a skip link waits off the screen.
  if (!hit || hit.contains(this)) {
    this.dispatchEvent(
      new MouseEvent("click", { bubbles: true, cancelable: true, composed: true }),
    );
    return "done";
  }
  const words = JSON.stringify((hit.innerText ?? "").trim().slice(0, 80));
  return `is covered by <${hit.localName}> ${words}. Close that first.`;
}

/** Sets a field that takes no keys, or else selects what a field holds, to be typed over. */
export function beforeTyping(text) {
  if (this.matches(":disabled") || this.readOnly) return "is disabled or read-only.";
  this.focus();
  const before = this.value;
  if (this.localName === "select") {
    const wanted = text.trim().toLowerCase();
    const option = [...this.options].find(({ label }) => label.trim().toLowerCase() === wanted);
    if (!option || option.matches(":disabled")) return "has no such option. Give one's whole name.";
    option.selected = true;
  } else if (/^(?:date|time|datetime-local|month|week|color|range)$/.test(this.type)) {
    // Frameworks wrap the element's own setter, and would then take the event for no change.
    const { set } = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value");
    set.call(this, text);
    if (this.value.toLowerCase() !== text.toLowerCase()) {
      set.call(this, before);
      return "does not take that value. Write it like 2030-12-31, 23:59, #ff0000 or 5.";
    }
  } else if (this.matches(":read-write")) {
    if (this.getRootNode().activeElement !== this) return "cannot be focused. Take a new snapshot.";
    if (this.select) this.select();
    else this.ownerDocument.getSelection().selectAllChildren(this);
    return "keys";
  } else return "takes no text. Click it instead.";
  for (const type of ["input", "change"]) this.dispatchEvent(new Event(type, { bubbles: true }));
  return "done";
}
