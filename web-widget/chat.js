// The conversation, on the assistant's page and in the widget's frame. Replies arrive drawn; what a person typed, and
// a model's words, are only ever set as text.
import { Composer } from "./composer.js";
import { recall, remember } from "./memory.js";
import { eventsOf, Problem, request } from "./server.js";

const KEPT_MESSAGES = 60;

export class Chat {
  /** The candidate and job that the page around the chat is showing. */
  context = {};
  #conversation = null;
  #owner = null;
  #isWaiting = false;

  /** `credentials()` gives the options of a request that say who is calling. */
  constructor({ credentials, onSignedOut, onReply }) {
    Object.assign(this, { credentials, onSignedOut, onReply });
    this.root = document.getElementById("chat");
    this.scroller = this.root.querySelector(".scroller");
    this.transcript = this.root.querySelector(".transcript");
    this.composer = new Composer(this.root, {
      send: (text, files, job) => this.#say(text, files, job),
      hasContext: () => Boolean(this.context.job),
      warn: (text) => this.warn(text),
    });
    this.scroller.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#press(event.target, event.submitter);
    });
    document.getElementById("restart").addEventListener("click", () => {
      this.#restore({});
      this.#keep();
      this.composer.focus();
    });
  }

  /** Shows what this tab was saying on its last page, if it was the same owner's. */
  resume(owner) {
    if (owner === this.#owner) return;
    const kept = recall("chat");
    this.#owner = owner;
    this.#restore(kept?.owner === owner ? kept : {});
    this.#keep();
  }

  /** As if a button for that intent had been pressed. */
  run(intent, label) {
    const fields = new FormData();
    fields.set("_intent", intent);
    return this.#take(fields, label);
  }

  warn(text) {
    this.transcript.append(element("p", "text warning", text));
    this.scroller.scrollTop = this.scroller.scrollHeight;
  }

  #say(text, files, job) {
    const fields = new FormData();
    fields.set("_text", text);
    if (job) {
      fields.set("_intent", "intake.upload");
      fields.set("job", job);
    }
    for (const file of files) fields.append("files", file);
    const names = files.length > 4 ? `${files.length} files` : files.map((file) => file.name).join(", ");
    return this.#take(fields, text, names);
  }

  async #press(form, button) {
    const fields = new FormData(form, button);
    if (form.dataset.intent) fields.set("_intent", form.dataset.intent);
    this.composer.focus();
    const outcome = await this.#take(fields, button.ariaLabel ?? button.textContent.trim());
    if (outcome && outcome !== "refused") close(form.closest(".confirmation, .answers, .form"));
    this.#keep();
  }

  /** Resolves, once the reply is shown, to its outcome, or to null if there was none. News of uploads may follow it. */
  async #take(fields, said, filenames) {
    if (this.#isWaiting) return null;
    this.#isWaiting = true;
    const around = { conversation: this.#conversation, ...this.context };
    for (const [name, value] of Object.entries(around)) if (value) fields.set(`_${name}`, value);

    const [own, answer] = [element("div", "message own", said), element("div", "message blocks")];
    if (filenames) own.append(element("span", "filenames", filenames));
    answer.ariaBusy = true;
    this.transcript.append(own, answer);
    this.#reveal(own);
    const outcome = await new Promise((resolve) => this.#receive(fields, answer, resolve));
    this.#isWaiting = false;
    this.#reveal(own);
    this.onReply();
    return outcome;
  }

  async #receive(body, answer, resolve) {
    try {
      const response = await request("/assistant/turns", { ...this.credentials(), method: "POST", body });
      for await (const [name, data] of eventsOf(response)) {
        if (name === "error") throw new Problem(data.detail, data.status);
        this.#draw(answer, name, data);
        if (name === "reply") resolve(data.outcome);
      }
      if (answer.ariaBusy) throw new Error("The stream ended early.");
    } catch (error) {
      const lost = "The connection was lost. Check whether that was done before you ask again.";
      answer.append(element("p", "text warning", error instanceof Problem ? error.message : lost));
      if (error.status === 401) this.onSignedOut();
    }
    answer.ariaBusy = null;
    answer.classList.remove("reading");
    this.#keep();
    resolve(null);
  }

  #draw(answer, name, data) {
    if (name === "text") {
      (answer.firstChild ?? answer.appendChild(element("p", "text"))).append(data.text);
      return;
    }
    if (name === "reply") {
      answer.innerHTML = data.html;
      answer.ariaBusy = null;
      answer.dataset.intent = data.intent;
      // A typed yes or no settles the preview just before it.
      const before = answer.previousElementSibling?.previousElementSibling;
      const isSettled = before?.dataset.intent === data.intent && data.outcome !== "refused";
      if (isSettled) close(before.querySelector(".confirmation"));
      if (answer.isConnected) this.#conversation = data.conversation ?? this.#conversation;
    } else {
      answer.children[data.index].outerHTML = data.html;
    }
    answer.classList.toggle("reading", data.is_reading);
    this.#keep();
  }

  /** A long reply is read from its start, so scrolling stops at the message that asked for it. */
  #reveal(message) {
    this.scroller.scrollTop = message.offsetTop - 16;
  }

  #keep() {
    const messages = [...this.transcript.querySelectorAll(".message:not([aria-busy])")].slice(-KEPT_MESSAGES);
    const html = messages.map((message) => message.outerHTML).join("");
    remember("chat", { owner: this.#owner, conversation: this.#conversation, html });
  }

  #restore({ conversation = null, html = "" }) {
    this.#conversation = conversation;
    this.transcript.innerHTML = html;
    for (const message of this.transcript.children) message.classList.remove("reading");
    this.scroller.scrollTop = this.scroller.scrollHeight;
  }
}

function close(question) {
  for (const control of question?.querySelectorAll("button, input, select, textarea") ?? []) control.disabled = true;
}

function element(tag, className, textContent = "") {
  return Object.assign(document.createElement(tag), { className, textContent });
}
