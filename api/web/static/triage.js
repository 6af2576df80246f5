// Shows the next applicant at once, from a copy fetched ahead, while the verdict on the last one is being sent.
import { fetchFragment, fieldsOf, warning } from "./fragments.js";

const $ = (id) => document.getElementById(id);
const given = []; // What it takes to undo each verdict, the latest last.
let ahead = null;
let sending = Promise.resolve();
let unanswered = 0;

function show(card) {
  card.removeAttribute("aria-busy");
  $("card").replaceWith(card);
  card.focus({ preventScroll: true });
  scrollTo(0, 0);
}

function say(...nodes) {
  document.querySelector(".notice")?.remove();
  $("said").parentElement.hidden = false;
  $("said").replaceChildren(...nodes);
  $("undo").hidden = !given.length;
}

async function fetchAhead() {
  const card = $("card");
  const found = card.dataset.ahead && (await fetchFragment(card.dataset.ahead).catch(() => null));
  if (found && card === $("card") && !unanswered) ahead = found.getElementById("card");
}

// One request at a time, in order. Only the answer to the last of them decides what is on the screen.
function send(address, makeFields, judged) {
  ahead = null;
  unanswered += 1;
  sending = sending.then(async () => {
    try {
      const fields = makeFields();
      if (fields) take(await fetchFragment(address, fields), fields, judged);
    } catch (error) {
      say(warning(error.message));
      if (judged && judged !== $("card")) show(judged);
    }
    unanswered -= 1;
    if (unanswered) return;
    $("card").removeAttribute("aria-busy");
    fetchAhead();
  });
}

function take(answer, fields, judged) {
  const [said, progress, card] = ["said", "progress", "card"].map((id) => answer.getElementById(id));
  const { step } = said.dataset;
  if (step) given.push(new URLSearchParams({ step, _csrf: fields.get("_csrf"), _carried: fields.get("_carried") }));
  say(...said.childNodes);
  $("progress").replaceWith(progress);
  if (unanswered > 1) return;
  const isRefused = judged && !step && card.dataset.candidate === judged.dataset.candidate;
  if (isRefused) show(judged); // With the comment that they typed.
  else if (card.dataset.candidate !== $("card").dataset.candidate || $("card") === judged) show(card);
}

function undo() {
  if (!given.length && !unanswered) return;
  $("card").setAttribute("aria-busy", "true");
  send("/triage/undo", () => given.pop());
}

document.addEventListener("submit", (event) => {
  if (!event.target.matches("#card form")) return;
  event.preventDefault();
  const judged = $("card");
  if (judged.hasAttribute("aria-busy")) return; // Nobody is judged before they are seen.
  const fields = fieldsOf(event.target, event.submitter);
  if (ahead) {
    fields.set("showing", ahead.dataset.candidate);
    show(ahead);
  } else {
    judged.setAttribute("aria-busy", "true");
  }
  send("/triage", () => fields, judged);
});

// The keys work only while the focus is in the page's own content, and never in a field.
document.querySelector("main").addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input, select")) {
    if (event.target.name === "comment" && ["Enter", "Escape"].includes(event.key)) $("card").focus({ preventScroll: true });
    return;
  }
  const control = /^[a-z]$/i.test(event.key) && document.querySelector(`[aria-keyshortcuts="${event.key.toLowerCase()}"]`);
  if (!control) return;
  event.preventDefault();
  if (control.matches("input")) control.focus();
  else control.click();
});

$("undo").addEventListener("click", undo);
addEventListener("beforeunload", (event) => unanswered && event.preventDefault());
document.body.classList.add("has-keys");
$("card").focus({ preventScroll: true });
fetchAhead();
