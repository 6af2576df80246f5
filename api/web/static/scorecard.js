// Saves the draft a moment after each change. Without this script, both buttons save it.

const PAUSE_MS = 2000;
const form = document.querySelector("#scorecard");
const status = document.querySelector("#saved");
let timer = null;
let isUnsaved = false;
let saving = Promise.resolve();

async function send() {
  if (!isUnsaved) return;
  isUnsaved = false;
  let said = "Not saved: check your connection, and that you are still signed in.";
  try {
    const response = await fetch(form.dataset.draft, { method: "POST", body: new URLSearchParams(new FormData(form)) });
    said = (await response.json()).said ?? said;
    isUnsaved ||= !response.ok;
    status.classList.toggle("failed", !response.ok);
  } catch {
    isUnsaved = true;
    status.classList.add("failed");
  }
  if (status.textContent !== said) status.textContent = said;
}

// One at a time, so that an older draft never lands on a newer one.
function save() {
  clearTimeout(timer);
  saving = saving.then(send);
}

form.addEventListener("input", () => {
  isUnsaved = true;
  clearTimeout(timer);
  timer = setTimeout(save, PAUSE_MS);
});
form.addEventListener("submit", () => {
  isUnsaved = false;
});
document.addEventListener("visibilitychange", save);
addEventListener("online", save);
addEventListener("beforeunload", (event) => {
  if (isUnsaved) event.preventDefault();
});
