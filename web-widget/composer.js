// The message box, and the files waiting to go with the next message.

export class Composer {
  #files = [];

  /** `send(text, files, job)` resolves to the reply's outcome, or null. What was not taken is put back. */
  constructor(root, { send, warn, hasContext }) {
    Object.assign(this, { send, warn, hasContext });
    this.form = root.querySelector(".composer");
    this.box = this.form.querySelector("textarea");
    this.attach = this.form.querySelector("#attach");
    this.job = this.form.querySelector("select");
    const picker = this.form.querySelector("input[type=file]");

    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit();
    });
    this.box.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.form.requestSubmit();
    });
    this.attach.addEventListener("click", () => picker.click());
    picker.addEventListener("change", () => {
      this.#add(picker.files);
      picker.value = "";
    });
    this.#acceptDrops(root);
  }

  focus() {
    this.box.focus({ preventScroll: true });
  }

  async #submit() {
    const [text, files] = [this.box.value.trim(), this.#files];
    const job = files.length ? this.job.value : "";
    if (!text && !files.length) return;
    const limit = Number(this.form.dataset.maxBytes);
    if (files.reduce((bytes, file) => bytes + file.size, 0) > limit) {
      return this.warn(`That is more than ${limit / 2 ** 20} MB. Remove some files and send them afterwards.`);
    }
    this.box.value = "";
    this.#show([]);
    const outcome = await this.send(text, files, job);
    if (!outcome) this.box.value ||= text;
    if (outcome === "done" || !files.length) return;
    this.#add(files);
    this.job.value = job;
  }

  #acceptDrops(root) {
    const isForUs = (event) => event.dataTransfer.types.includes("Files") && !event.target.matches?.("[type=file]");
    document.addEventListener("dragover", (event) => {
      if (isForUs(event)) event.preventDefault();
      root.classList.toggle("dropping", isForUs(event) && !this.attach.hidden);
    });
    document.addEventListener("dragleave", (event) => event.relatedTarget || root.classList.remove("dropping"));
    document.addEventListener("drop", async (event) => {
      root.classList.remove("dropping");
      if (!isForUs(event)) return;
      event.preventDefault();
      if (this.attach.hidden) return this.warn("Your role does not let you upload CVs.");
      const dropped = [...event.dataTransfer.items].map((item) => {
        const entry = item.webkitGetAsEntry();
        return entry?.isDirectory ? filesUnder(entry) : (item.getAsFile() ?? []);
      });
      this.#add((await Promise.all(dropped)).flat());
    });
  }

  #add(files) {
    if (!this.#files.length) {
      const unpicked = new Option(this.hasContext() ? "The one on this page" : "None, or the one I name", "");
      this.job.replaceChildren(unpicked, document.getElementById("open-jobs").content.cloneNode(true));
      this.job.value = "";
    }
    this.#show([...this.#files, ...files]);
    this.focus();
  }

  #show(files) {
    this.#files = files;
    this.form.querySelector(".attached").replaceChildren(...files.map((file) => this.#chip(file)));
  }

  #chip(file) {
    const [chip, remove] = [document.createElement("li"), document.createElement("button")];
    Object.assign(remove, { type: "button", textContent: file.name, ariaLabel: `Remove ${file.name}` });
    remove.addEventListener("click", () => {
      this.#show(this.#files.filter((each) => each !== file));
      this.focus();
    });
    chip.append(remove);
    return chip;
  }
}

async function filesUnder(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const [reader, files] = [entry.createReader(), []];
  for (;;) {
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return files;
    for (const child of batch) files.push(...(await filesUnder(child)));
  }
}
