// Drag and drop, keys and previews on a job's board. Whatever they do, the page's plain forms can do too.
import { fetchFragment, fieldsOf, warning } from "./fragments.js";

const board = document.querySelector(".board");
const [bulk, toast, preview] = ["bulk", "toast", "preview"].map((id) => document.getElementById(id));
const all = (selector, within = board) => [...within.querySelectorAll(selector)];
const listOf = (stage) => all(".column").find((column) => column.dataset.stage === stage).querySelector("ol");
const IN_PLACE = ["application.move", "application.reject", "application.share"];
let putBack = () => {};

// Sends an action. Cards that were moved in advance go back unless it is done, or waits in a preview.
async function send(fields, restore = () => {}) {
  toast.replaceChildren();
  try {
    const answer = await fetchFragment(`${board.dataset.path}/board`, fields);
    const reply = answer.getElementById("reply");
    if (reply.dataset.outcome.startsWith("needs")) return ask(reply, restore);
    preview.close();
    restore();
    if (reply.dataset.outcome === "done") {
      for (const card of all(".card", answer)) arrive(card);
      bulk.reset();
      toast.replaceChildren(...all(".lead, .action[data-intent='action.undo']", reply));
    } else {
      toast.replaceChildren(warning(reply.firstElementChild.textContent));
    }
    count(JSON.parse(reply.dataset.counts));
  } catch (error) {
    preview.close();
    restore();
    toast.replaceChildren(warning(error.message));
  }
}

function ask(reply, restore) {
  preview.querySelector(".blocks").replaceChildren(...reply.childNodes);
  if (!preview.open) {
    putBack = restore;
    preview.showModal();
  }
  preview.querySelector("button").focus(); // Never on Confirm, where a stray Enter would decide.
}

function arrive(card) {
  const before = document.getElementById(card.id);
  const hadFocus = before?.contains(document.activeElement);
  before?.remove();
  card.classList.add("arrived");
  listOf(card.dataset.stage).prepend(card);
  if (hadFocus) card.querySelector("a").focus();
}

function count(counts) {
  all(".column").forEach((column, index) => {
    column.dataset.count = counts[index];
    column.querySelector(".count").textContent = counts[index].toLocaleString("en");
    column.querySelector(".more").hidden = all(".card", column).length >= counts[index];
  });
}

// A ticked card takes the other ticked ones with it.
function act(card, action) {
  const fields = card.querySelector(".pick").checked ? fieldsOf(bulk) : new URLSearchParams({ _csrf: bulk.elements._csrf.value });
  fields.set(`pick:${card.dataset.candidate}`, "on");
  for (const [name, value] of Object.entries(action)) fields.set(name, value);
  const cards = all(".card").filter((each) => fields.has(`pick:${each.dataset.candidate}`));
  const places = cards.map((each) => [each, each.parentElement, each.nextSibling]).reverse();
  keepingFocus(() => action.stage && listOf(action.stage).prepend(...cards));
  for (const each of cards) each.setAttribute("aria-busy", "true");
  send(fields, () => keepingFocus(() => {
    for (const [each, list, next] of places) {
      each.removeAttribute("aria-busy");
      list.insertBefore(each, next?.parentElement === list ? next : null);
    }
  }));
}

function keepingFocus(change) {
  const focused = document.activeElement;
  change();
  if (board.contains(focused)) focused.focus();
}

async function showMore(event) {
  event.preventDefault();
  const column = event.target.closest(".column");
  const query = new URLSearchParams({ stage: column.dataset.stage, offset: all(".card:not(.arrived)", column).length });
  try {
    const answer = await fetchFragment(`${board.dataset.path}/cards?${query}`);
    for (const card of all(".card", answer)) {
      const known = document.getElementById(card.id);
      if (known?.dataset.stage !== card.dataset.stage) {
        known?.remove();
        column.querySelector("ol").append(card);
      }
      known?.classList.remove("arrived");
    }
    count(JSON.parse(answer.getElementById("reply").dataset.counts));
  } catch (error) {
    toast.replaceChildren(warning(error.message));
  }
}

function enableDragging() {
  let dragged = null;
  const targetOf = (event) => {
    const target = dragged && event.target.closest?.(".column, .reject-zone");
    return target && !target.contains(dragged) ? target : null;
  };
  const mark = (target) => {
    for (const each of all(".column, .reject-zone", document)) each.classList.toggle("over", each === target);
  };
  board.addEventListener("dragstart", (event) => {
    dragged = event.target.closest?.(".card[draggable]:not([aria-busy])");
    if (!dragged) return event.preventDefault();
    event.dataTransfer.effectAllowed = "move";
    event.dataTransfer.setData("text/plain", dragged.dataset.candidate);
    // Chromium abandons a drag if the page changes while it starts.
    requestAnimationFrame(() => document.body.classList.toggle("dragging", Boolean(dragged)));
  });
  for (const type of ["dragenter", "dragover"]) {
    document.addEventListener(type, (event) => {
      mark(targetOf(event));
      if (targetOf(event)) event.preventDefault();
    });
  }
  document.addEventListener("drop", (event) => {
    const target = targetOf(event);
    if (!target) return;
    event.preventDefault();
    act(dragged, target.dataset.stage ? { stage: target.dataset.stage } : { intent: "application.reject" });
  });
  document.addEventListener("dragend", () => {
    dragged = null;
    mark(null);
    document.body.classList.remove("dragging");
  });
}

function onKey(event) {
  const card = event.target.closest(".card");
  if (!card || event.target.closest(".menu") || event.ctrlKey || event.metaKey || event.altKey) return;
  const [columns, column] = [all(".column"), card.closest(".column")];
  const [before, after] = [columns.slice(0, columns.indexOf(column)).reverse(), columns.slice(columns.indexOf(column) + 1)];
  const beside = { ArrowLeft: before, ArrowRight: after }[event.key];
  const sibling = { ArrowUp: "previousElementSibling", ArrowDown: "nextElementSibling" }[event.key];
  if (beside && event.shiftKey) {
    if (beside[0] && card.matches("[draggable]:not([aria-busy])") && !event.repeat) act(card, { stage: beside[0].dataset.stage });
  } else if (beside) {
    const cards = beside.map((each) => all(".card", each)).find((each) => each.length) ?? [];
    (cards[all(".card", column).indexOf(card)] ?? cards.at(-1))?.querySelector("a").focus();
  } else if (sibling) {
    card[sibling]?.querySelector("a").focus();
  } else if (event.key.toLowerCase() === "x") {
    card.querySelector(".pick")?.click();
  } else {
    return;
  }
  event.preventDefault();
}

// Either some cards or one whole stage. With Shift, every card between this one and the last.
function enableSelecting() {
  let last = null;
  board.addEventListener("click", ({ target, shiftKey }) => {
    if (!target.matches(".pick, .all")) return;
    for (const other of all(target.matches(".all") ? ".pick, .all" : ".all")) other.checked &&= other === target;
    const boxes = all(".pick", target.closest(".column"));
    const ends = [boxes.indexOf(last), boxes.indexOf(target)].sort((a, b) => a - b);
    if (shiftKey && ends[0] >= 0) for (const box of boxes.slice(ends[0], ends[1] + 1)) box.checked = target.checked;
    last = target;
    const number = Number(board.querySelector(".all:checked")?.closest(".column").dataset.count ?? all(".pick:checked").length);
    bulk.querySelector("output").value = `${number.toLocaleString("en")} selected`;
  });
}

function onSubmit(event) {
  const form = event.target;
  if (event.submitter?.name === "_cancel") {
    event.preventDefault();
    return preview.close();
  }
  if (form !== bulk && !(IN_PLACE.includes(form.dataset.intent) && form.closest(".board, dialog"))) return;
  event.preventDefault();
  const fields = fieldsOf(form, event.submitter);
  if (form !== bulk) fields.set("intent", form.dataset.intent);
  document.querySelector(":popover-open")?.hidePopover();
  send(fields);
}

function onClose() {
  const cancel = preview.querySelector("[name=_cancel]");
  if (cancel) fetch(cancel.formAction, { method: "POST", body: new URLSearchParams({ _csrf: bulk.elements._csrf.value }) });
  preview.querySelector(".blocks").replaceChildren();
  putBack();
  putBack = () => {};
}

if (board) {
  board.addEventListener("keydown", onKey);
  for (const link of all(".more")) link.addEventListener("click", showMore);
  document.querySelector(".keys")?.removeAttribute("hidden");
}
if (bulk) {
  enableDragging();
  enableSelecting();
  document.addEventListener("submit", onSubmit);
  preview.addEventListener("close", onClose);
}
